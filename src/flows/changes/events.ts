import type { SubscriberArgs, SubscriberConfig } from "@medusajs/framework"
import type { MedusaContainer } from "@medusajs/framework/types"
import { ContainerRegistrationKeys } from "@medusajs/framework/utils"
import DataLoader from "dataloader"
import { requireMatchingSchema } from "../../medusa/schema"
import { captureError } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import { entityNamed } from "../records/registry"
import { openStartedSessions } from "../connections/session"
import { type Source, SOURCES, type SourceTable, targetsOf } from "../../medusa/read/changes"

interface Change {
  container: MedusaContainer
  table: SourceTable
  id: string
  placed: boolean
}

/** One change fires several events. This is long enough to gather them into one batch. */
const GATHER_MS = 10

const changes = new DataLoader<Change, void>(
  async (batch) => {
    const { container } = batch[0]
    // A failure here must not reach the store. The sweep finds whatever is lost.
    await enqueueChanges(container, batch).catch((error) =>
      container
        .resolve(ContainerRegistrationKeys.LOGGER)
        .warn(`Queue Hub could not enqueue a change: ${captureError(error).failure.message}`),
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
  const sessions = await openStartedSessions(container)
  if (!sessions.length) return
  await requireMatchingSchema(container)
  const placed = new Set(batch.filter((change) => change.placed).map(({ id }) => id))
  const changed = new Map<Source["target"], Set<string>>()
  for (const source of SOURCES) {
    const rows = batch.filter(({ table }) => table === source.table).map(({ id }) => id)
    if (!rows.length) continue
    const ids = await targetsOf(syncService(container).db, source, rows)
    if (ids.length)
      changed.set(source.target, new Set([...(changed.get(source.target) ?? []), ...ids]))
  }
  for (const session of sessions)
    for (const [entity, ids] of changed)
      await entityNamed(entity).detect?.(session, [...ids], { placed })
}
