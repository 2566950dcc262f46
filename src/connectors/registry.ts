import type { z } from "@medusajs/framework/zod"
import { processWide } from "../modules/queue/process-wide"
import type { Connector } from "./contract"

const connectors = processWide("queueHubConnectors", new Map<string, Connector>())

/** Call it from the app's `src/workflows/`, which server and worker processes both load. */
export function registerConnector<Schema extends z.ZodObject>(
  connector: Connector<Schema>,
): Connector<Schema> {
  connectors.set(connector.name, connector)
  return connector
}

export function findConnector(name: string): Connector | undefined {
  return connectors.get(name)
}

export function listConnectors(): Connector[] {
  return [...connectors.values()]
}
