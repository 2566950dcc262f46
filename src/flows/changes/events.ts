import type { SubscriberArgs, SubscriberConfig } from "@medusajs/framework"
import type { MedusaContainer } from "@medusajs/framework/types"
import { ContainerRegistrationKeys } from "@medusajs/framework/utils"
import DataLoader from "dataloader"
import { syncService } from "../../modules/sync"
import { DETECTORS } from "./detect"
import { hasStarted, openSessions } from "../connections/session"
import { SOURCES, type SourceTable, targetsOf } from "../../medusa/read/changes"

interface Change {
  container: MedusaContainer
  table: SourceTable
  id: string
  placed: boolean
}

/** One change fires several events, which this is long enough to gather. */
const GATHER_MS = 10

const changes = new DataLoader<Change, void>(
  async (batch) => {
    const { container } = batch[0]
    // Never the store's concern: the sweep finds what is lost here.
    await enqueueChanges(container, batch).catch((error) =>
      container
        .resolve(ContainerRegistrationKeys.LOGGER)
        .warn(`Queue Hub could not enqueue a change: ${error.message}`),
    )
    return batch.map(() => undefined)
  },
  { cache: false, maxBatchSize: 200, batchScheduleFn: (run) => setTimeout(run, GATHER_MS) },
)

type Handler = (
  args: SubscriberArgs<{ id?: string | string[]; order_id?: string }>,
) => Promise<void>

/** A subscriber that only enqueues, and never throws. Each event names a row of the given table. */
export function rowSubscriber(
  name: string,
  events: Record<string, SourceTable>,
): { handler: Handler; config: SubscriberConfig } {
  return {
    config: { event: Object.keys(events), context: { subscriberId: `queue-hub-${name}` } },
    async handler({ event, container }) {
      const table = events[event.name]
      const ids = (table === "order" && event.data.order_id) || event.data.id || []
      const placed = event.name === "order.placed"
      await changes.loadMany([ids].flat().map((id) => ({ container, table, id, placed })))
    },
  }
}

async function enqueueChanges(container: MedusaContainer, batch: readonly Change[]): Promise<void> {
  const sessions = (await openSessions(container)).filter(hasStarted)
  if (!sessions.length) return
  const placed = new Set(batch.filter((change) => change.placed).map(({ id }) => id))
  const targets = { order: new Set<string>(), customer: new Set<string>(), item: new Set<string>() }
  for (const source of SOURCES) {
    const rows = batch.filter(({ table }) => table === source.table).map(({ id }) => id)
    if (!rows.length) continue
    for (const id of await targetsOf(syncService(container).db, source, rows))
      targets[source.target].add(id)
  }
  for (const session of sessions) {
    for (const [target, ids] of Object.entries(targets)) {
      if (ids.size) await DETECTORS[target as keyof typeof targets](session, [...ids], { placed })
    }
  }
}
