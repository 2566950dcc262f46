import type { MedusaContainer } from "@medusajs/framework/types"
import { generateEntityId } from "@medusajs/framework/utils"
import type { Connector } from "../../connectors/contract"
import { midnightIn } from "../../connectors/dates"
import { findConnector, listConnectors } from "../../connectors/registry"
import { accountChanges, refuseIfBound } from "../../flows/connections/account"
import { configure, storedSecrets } from "../../flows/connections/configure"
import { digest } from "../../flows/common/digest"
import { askRemote } from "../../flows/connections/session"
import { sweep } from "../../flows/changes/sweep"
import { captureError, queueService, zoneOf } from "../../modules/queue"
import { invalid } from "../../modules/queue/validate"
import { syncService } from "../../modules/sync"
import type { Connection } from "../../modules/sync/types"
import type {
  CreateConnectionBody,
  SweepResponse,
  TestResponse,
  UpdateConnectionBody,
} from "../../types/sync"
import { singleStepWorkflow } from "../single-step"

const DEFAULT_CONCURRENCY = 2

function connectorNamed(name: string): Connector {
  const connector = findConnector(name)
  if (connector) return connector
  const names = listConnectors().map((one) => one.name)
  throw invalid(`Invalid request: connector: "${name}" is not one of ${names.join(", ")}`)
}

async function startOf(container: MedusaContainer, text: string): Promise<Date> {
  if (text.includes("T")) return new Date(text)
  return midnightIn(zoneOf(await queueService(container).getSettings()), text)
}

export const createConnectionWorkflow = singleStepWorkflow(
  "queue-hub-create-connection",
  async ({ config, start_date, ...input }: CreateConnectionBody, container): Promise<string> => {
    const connector = connectorNamed(input.connector)
    const now = new Date()
    const connection: Connection = {
      id: generateEntityId(undefined, "conn"),
      switches: {},
      sales_channel_ids: null,
      billing: "store",
      ...input,
      ...configure(container, connector, {}, config),
      start_date: start_date ? await startOf(container, start_date) : now,
      scope_changed_at: now,
      created_at: now,
      updated_at: now,
    }
    // The queue first, so that no job runs without its limit.
    const concurrency = connector.concurrency ?? (connector.imports ? 1 : DEFAULT_CONCURRENCY)
    await queueService(container).updateQueue(connection.id, {
      label: connection.name,
      concurrency,
    })
    await syncService(container).saveConnection(connection)
    return connection.id
  },
)

const scopeOf = ({ start_date, switches, sales_channel_ids }: Connection): string =>
  digest([
    start_date,
    Object.keys(switches)
      .filter((kind) => !Reflect.get(switches, kind))
      .sort(),
    sales_channel_ids,
  ])

export const updateConnectionWorkflow = singleStepWorkflow(
  "queue-hub-update-connection",
  async (
    { id, config, start_date, same_account, ...input }: UpdateConnectionBody & { id: string },
    container,
  ): Promise<void> => {
    const [sync, queue] = [syncService(container), queueService(container)]
    const before = await sync.getConnection(id)
    const stored = { ...before.config, ...storedSecrets(container, before, config) }
    const connection: Connection = {
      ...before,
      ...input,
      ...configure(container, connectorNamed(before.connector), stored, config ?? {}),
      switches: { ...before.switches, ...input.switches },
      start_date: start_date ? await startOf(container, start_date) : before.start_date,
      updated_at: new Date(),
    }
    const moved = accountChanges(connectorNamed(before.connector), before, connection)
    if (moved.length && !same_account) await refuseIfBound(sync, before, moved)
    if (scopeOf(connection) !== scopeOf(before)) connection.scope_changed_at = connection.updated_at
    await sync.saveConnection(connection)
    if (connection.switches.inventory === false) await sync.releaseLocations(id)
    await queue.updateQueue(id, { label: connection.name })
    await queue.probeNow(id)
  },
)

/** Removes its ledger, mappings and unfinished jobs too. */
export const deleteConnectionWorkflow = singleStepWorkflow(
  "queue-hub-delete-connection",
  async ({ id, actor }: { id: string; actor: string }, container): Promise<void> => {
    const sync = syncService(container)
    await sync.getConnection(id)
    await sync.deleteQueueHubConnections(id)
    await queueService(container).deleteQueue(id, actor)
  },
)

export const testConnectionWorkflow = singleStepWorkflow(
  "queue-hub-test-connection",
  async ({ id }: { id: string }, container): Promise<TestResponse> => {
    await syncService(container).getConnection(id)
    try {
      await askRemote(container, id, ({ remote }) => remote.test())
    } catch (error) {
      return { ok: false, error: captureError(error).failure }
    }
    await queueService(container).probeNow(id)
    return { ok: true, error: null }
  },
)

export const sweepConnectionWorkflow = singleStepWorkflow(
  "queue-hub-sweep-connection",
  async ({ id }: { id: string }, container): Promise<SweepResponse> => ({
    enqueued: await sweep(container, [await syncService(container).getConnection(id)]),
  }),
)
