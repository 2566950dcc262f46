import { type JobContext, JobSkipped } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import type { Entity } from "../../modules/sync/types"
import { syncBill, syncPayment, syncRefund } from "../accounting/push"
import { syncCustomer } from "../customers/push"
import { checkErasure } from "../erasure/entity"
import { syncFulfillment } from "../shipments/push"
import { syncInventory } from "../stock/pull"
import { syncOrder } from "../orders/push"
import { fetchShipments } from "../shipments/pull"
import { fetchStatus, syncStatus } from "../statuses/push"
import { importOrder } from "../imports/import-order"
import type { RecordPayload } from "./jobs"
import { loaders } from "./loaders"
import { openSession } from "../connections/session"
import { isWatched, reportLaterChange } from "./skipping"
import { type Flow, Waiting } from "./attempt"

const FLOWS: Record<Entity, Flow> = {
  order: syncOrder,
  payment: syncPayment,
  invoice: syncBill,
  customer: syncCustomer,
  refund: syncRefund,
  credit: syncBill,
  fulfillment: syncFulfillment,
  remote_shipments: fetchShipments,
  inventory: syncInventory,
  status: syncStatus,
  remote_status: fetchStatus,
  erasure: checkErasure,
  import: importOrder,
}

/** The handler of every job type that works on a record. Failures reach the record through the queue's hooks. */
export async function runRecordJob({
  payload,
  job,
  container,
  ...context
}: JobContext<RecordPayload>): Promise<unknown> {
  const sync = syncService(container)
  const [connection, found] = await Promise.all([
    loaders(sync).connection.load(payload.connection_id),
    loaders(sync).record.load(payload),
  ])
  if (!connection) return new JobSkipped("Its connection was removed")
  const record = found ?? (await sync.ledger.open([payload]))[0]
  // Skipping an edit of an order does not stop its invoices and credit notes.
  if (record.skipped_by && !(record.entity === "order" && record.synced_at)) {
    if (isWatched(record) && record.seen !== record.skipped_seen)
      await reportLaterChange({ sync, record, connection })
    return new JobSkipped(`${record.skipped_by} skipped its record`)
  }

  const session = openSession(container, connection, {
    ...context,
    retry: job.attempts > 0 || !!record.error,
  })
  const { revision } = record
  try {
    const { seen, skip } = await session.redactor.guard(() =>
      FLOWS[record.entity]({ ...session, record }),
    )
    const end = { seen, job_id: job.id }
    await sync.ledger.finish(
      [record.id],
      skip ? { ...end, state: "skipped", skip_reason: skip } : end,
    )
    if (skip) return new JobSkipped(skip)
    return { remote_id: record.remote?.id, changed: record.revision > revision }
  } catch (error) {
    if (error instanceof Waiting) return { waiting_for: error.jobs }
    throw error
  }
}
