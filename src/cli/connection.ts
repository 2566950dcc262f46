import type { MedusaContainer } from "@medusajs/framework/types"
import { syncService } from "../modules/sync"
import { pick } from "../modules/queue/typed-scope"

/** A connection's id, from its name or id as a person typed it. */
export async function connectionNamed(container: MedusaContainer, typed: string): Promise<string> {
  const connections = await syncService(container).allConnections()
  return pick("connection", typed, new Map(connections.map(({ id, name }) => [id, [id, name]])))
}
