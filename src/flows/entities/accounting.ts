import type { Bookkeeper, OrderBooks, RemoteRecord } from "../../connectors/contract"
import type { Document } from "../../connectors/documents"
import type { Entity, RecordDraft } from "../../modules/sync/types"
import { cashOf } from "../books/cash"
import { planBills } from "../books/plan"
import { billDocument, cashDocument } from "../documents"
import { accountingDrafts, billsOf, progressDrafts } from "../drafts"
import { loaders } from "../loaders"
import { send } from "../send"
import { able, GONE, type Outcome, type Task, waitFor } from "../task"
import { ofOrder, skipIfBookedElsewhere, type SyncedOrder, waitForOrder } from "./of-order"

export const syncPayment = ofOrder(async (task, synced) => {
  const capture = cashOf(synced.order).find(({ id }) => id === task.record.local_id)
  if (!capture) return GONE
  return (
    skipIfBookedElsewhere(task, synced, capture) ??
    book(task, synced, task.remote.payments, cashDocument(synced.order, capture, task.time_zone))
  )
})

export const syncRefund = ofOrder(async (task, synced) => {
  const { order, parent } = synced
  const refund = cashOf(order).find(({ id }) => id === task.record.local_id)
  if (!refund) return GONE
  const elsewhere = skipIfBookedElsewhere(task, synced, refund)
  if (elsewhere) return elsewhere
  // It may be the reason for a credit note, which only the order's job can plan.
  const unplanned = planBills(order, billsOf(parent)).some(({ entity }) => entity === "credit")
  if (unplanned) await waitForOrder(task, order, parent)
  const drafts = accountingDrafts(task, order, parent)
  await waitFor(task, [
    ...before(task, drafts, "payment"),
    ...drafts.filter(({ entity }) => entity === "credit"),
  ])
  return book(task, synced, task.remote.refunds, cashDocument(order, refund, task.time_zone))
})

export const syncBill = ofOrder(async (task, synced) => {
  const { order, parent } = synced
  const { entity, local_id } = task.record
  const bill = billsOf(parent).find(({ id }) => id === local_id)
  if (!bill) return GONE
  // Some remotes invoice only the goods that they know have left.
  const shipment = progressDrafts(task, order, [parent]).filter(
    (draft) => draft.local_id === local_id && task.remote.shipments?.save,
  )
  await waitFor(task, [
    ...shipment,
    ...before(task, accountingDrafts(task, order, parent), "invoice"),
  ])
  const bookkeeper = entity === "credit" ? task.remote.credits : task.remote.invoices
  return book(task, synced, bookkeeper, billDocument(order, bill, task.time_zone))
})

/** Those of one kind that come before the task's own record. */
function before({ record }: Task, drafts: RecordDraft[], kind: Entity): RecordDraft[] {
  const own = drafts.findIndex(
    ({ entity, local_id }) => entity === record.entity && local_id === record.local_id,
  )
  return drafts.slice(0, Math.max(own, 0)).filter(({ entity }) => entity === kind)
}

async function book<Sent extends Document>(
  task: Task,
  synced: SyncedOrder,
  capability: Bookkeeper<Sent> | undefined,
  document: Sent,
): Promise<Outcome> {
  const { record, remote } = task
  const bookkeeper = able(task, capability)
  if (!record.sent) {
    await send(task, document, {
      // It is booked once, whatever the custom fields or the time zone later make of it.
      essence: ({ id }) => id,
      save: async (write) => bookkeeper.save({ ...write, books: await readBooks(task, synced) }),
    })
  }
  // Read after this record's commit, so that of two jobs at least one sees both documents.
  await remote.settle?.(await readBooks(task, synced))
  return { seen: record.local_id }
}

async function readBooks(
  { sync, connection }: Task,
  { order, parent, remote }: SyncedOrder,
): Promise<OrderBooks> {
  const records = await sync.ledger.ofOrders(connection.id, [order.id])
  const sent = (kind: Entity): RemoteRecord[] =>
    records.flatMap((record) =>
      record.entity === kind && record.sent ? (record.remote ?? []) : [],
    )
  const customer =
    order.customer_id && !parent.linked
      ? await loaders(sync).record.load({
          ...parent,
          entity: "customer",
          local_id: order.customer_id,
        })
      : undefined
  return {
    order: remote,
    customer: customer?.remote ?? null,
    payments: sent("payment"),
    invoices: sent("invoice"),
    credits: sent("credit"),
    refunds: sent("refund"),
  }
}
