import type { MedusaContainer } from "@medusajs/framework/types"
import { queueService } from "../../modules/queue"
import { syncService } from "../../modules/sync"

export interface Rotation {
  rotated: number
  /** The names of the connections that no key opens. */
  unreadable: string[]
}

/**
 * Encrypts every connection's secrets with the present key. A run that fails halfway needs no
 * undoing: both keys still open their connections, and the next run does the rest.
 */
export async function rotateKey(container: MedusaContainer): Promise<Rotation> {
  const sync = syncService(container)
  const box = sync.secrets
  const byKey = Map.groupBy(await sync.allConnections(), ({ secrets }) => box.keyOf(secrets))
  const outdated = byKey.get("previous") ?? []
  for (const { id, secrets } of outdated) {
    // If someone has edited the connection meanwhile, its secrets have the present key already.
    await sync.db.query(
      "update queue_hub_connection set secrets = ? where id = ? and secrets = ?",
      [box.seal(box.open(secrets)), id, secrets],
    )
    await queueService(container).probeNow(id)
  }
  return {
    rotated: outdated.length,
    unreadable: (byKey.get("unknown") ?? []).map(({ name }) => name),
  }
}
