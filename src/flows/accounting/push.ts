import type { Bookkeeper, OrderBooks, RemoteRecord } from "../../connectors/contract"
import type { Document } from "../../connectors/documents"
import type { Entity, RecordDraft } from "../../modules/sync/types"
import { cashOf } from "../books/cash"
import { planBills } from "../books/plan"
import { billDocument, cashDocument } from "../orders/document"
import { accountingDrafts, billsOf, progressDrafts } from "../orders/requests"
import { loaders } from "../records/loaders"
import { send } from "../records/send"
import { requireCapability, GONE, type Outcome, type Attempt, waitFor } from "../records/attempt"
import { ofOrder, skipIfBookedElsewhere, type SyncedOrder, waitForOrder } from "../orders/of-order"

export const syncPayment = ofOrder(async (attempt, synced) => {
  const capture = cashOf(synced.order).find(({ id }) => id === attempt.record.local_id)
  if (!capture) return GONE
  return (
    skipIfBookedElsewhere(attempt, synced, capture) ??
    book(
      attempt,
      synced,
      attempt.remote.payments,
      cashDocument(synced.order, capture, attempt.time_zone),
    )
  )
})

export const syncRefund = ofOrder(async (attempt, synced) => {
  const { order, parent } = synced
  const refund = cashOf(order).find(({ id }) => id === attempt.record.local_id)
  if (!refund) return GONE
  const elsewhere = skipIfBookedElsewhere(attempt, synced, refund)
  if (elsewhere) return elsewhere
  // It may be the reason for a credit note, which only the order's job can plan.
  const unplanned = planBills(order, billsOf(parent)).some(({ entity }) => entity === "credit")
  if (unplanned) await waitForOrder(attempt, order, parent)
  const drafts = accountingDrafts(attempt, order, parent)
  await waitFor(attempt, [
    ...before(attempt, drafts, "payment"),
    ...drafts.filter(({ entity }) => entity === "credit"),
  ])
  return book(
    attempt,
    synced,
    attempt.remote.refunds,
    cashDocument(order, refund, attempt.time_zone),
  )
})

export const syncBill = ofOrder(async (attempt, synced) => {
  const { order, parent } = synced
  const { entity, local_id } = attempt.record
  const bill = billsOf(parent).find(({ id }) => id === local_id)
  if (!bill) return GONE
  // Some remotes invoice only the goods that they know have left.
  const shipment = progressDrafts(attempt, order, [parent]).filter(
    (draft) => draft.local_id === local_id && attempt.remote.shipments?.save,
  )
  await waitFor(attempt, [
    ...shipment,
    ...before(attempt, accountingDrafts(attempt, order, parent), "invoice"),
  ])
  const bookkeeper = entity === "credit" ? attempt.remote.credits : attempt.remote.invoices
  return book(attempt, synced, bookkeeper, billDocument(order, bill, attempt.time_zone))
})

/** Those of one kind that come before the attempt's own record. */
function before({ record }: Attempt, drafts: RecordDraft[], kind: Entity): RecordDraft[] {
  const own = drafts.findIndex(
    ({ entity, local_id }) => entity === record.entity && local_id === record.local_id,
  )
  return drafts.slice(0, Math.max(own, 0)).filter(({ entity }) => entity === kind)
}

async function book<Sent extends Document>(
  attempt: Attempt,
  synced: SyncedOrder,
  capability: Bookkeeper<Sent> | undefined,
  document: Sent,
): Promise<Outcome> {
  const { record, remote } = attempt
  const bookkeeper = requireCapability(attempt, capability)
  if (!record.sent) {
    await send(attempt, document, {
      // It is booked once, whatever the custom fields or the time zone later make of it.
      essence: ({ id }) => id,
      save: async (write) => bookkeeper.save({ ...write, books: await readBooks(attempt, synced) }),
    })
  }
  // Read after this record's commit, so that of two jobs at least one sees both documents.
  await remote.settle?.(await readBooks(attempt, synced))
  return { seen: record.local_id }
}

async function readBooks(
  { sync, connection }: Attempt,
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
