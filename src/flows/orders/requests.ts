import type { Entity, LedgerRecord, RecordDraft } from "../../modules/sync/types"
import type { Bill } from "../books/bill"
import { cashOf } from "../books/cash"
import { billingFacts } from "../books/plan"
import { linesOf } from "../books/sale"
import { digest } from "../common/digest"
import { cashEntity, statusOf } from "./document"
import { awaitsShipping } from "./erased"
import type { LedgeredOrder } from "../reports/orders"
import { handoverOf, isOurs, mustLink } from "./scope"
import { isOn, type Session } from "../connections/session"
import type { StoreFulfillment, StoreOrder } from "../../medusa/types"

// Which records an order calls for on a connection, and the digest of each one's present state.

/** `elsewhere`: it counts in the order's books, but is not ours to send. */
export type PlannedBill = Bill & { elsewhere: boolean }

export function billsOf(record: LedgerRecord | undefined): PlannedBill[] {
  return (record?.bills ?? []) as PlannedBill[]
}

/** Of what the remote's order holds. */
export function saleDigest(order: StoreOrder, canceled = order.status === "canceled"): string {
  return digest([
    [order.reference, order.customer_id, order.email, order.sales_channel_id, order.metadata],
    [order.shipping_address, order.billing_address],
    linesOf(order).map((line) => ({ ...line, returning: 0, returned: 0 })),
    canceled,
  ])
}

export function orderDigest(order: StoreOrder): string {
  return `${saleDigest(order)}.${digest(billingFacts(order))}`
}

export function fulfillmentDigest({ quantities, tracking, canceled_at }: StoreFulfillment): string {
  return digest([quantities, tracking, canceled_at])
}

export function draftOf(
  { connection }: Session,
  order: StoreOrder,
  entity: Entity,
  local_id = order.id,
): RecordDraft {
  return {
    connection_id: connection.id,
    entity,
    local_id,
    order_id: order.id,
    reference: order.reference,
  }
}

export function orderDraft(
  session: Session,
  order: StoreOrder,
  record: LedgerRecord | undefined,
): RecordDraft {
  return {
    ...draftOf(session, order, "order"),
    seen: orderDigest(order),
    link_only: mustLink(session, order, record),
    handover: handoverOf(session, order),
  }
}

/** Payments, refunds, invoices and credit notes, which never change once they exist. */
export function accountingDrafts(
  session: Session,
  order: StoreOrder,
  record: LedgerRecord | undefined,
): RecordDraft[] {
  const { payments, refunds } = session.remote
  const [orders, returns] = [isOn(session, "order"), isOn(session, "refund")]
  const wanted = {
    payment: orders && payments,
    invoice: orders,
    refund: returns && refunds,
    credit: returns,
  }
  const cash = cashOf(order).filter((movement) => isOurs(session, order, record, movement))
  return [
    ...cash.map((movement) => ({ id: movement.id, entity: cashEntity(movement) })),
    ...billsOf(record).filter(({ elsewhere }) => !elsewhere),
  ]
    .filter(({ entity }) => wanted[entity])
    .map(({ entity, id }) => ({ ...draftOf(session, order, entity, id), seen: id }))
}

export function fulfillmentDraft(
  session: Session,
  order: StoreOrder,
  fulfillment: StoreFulfillment,
): RecordDraft {
  const seen = fulfillmentDigest(fulfillment)
  return { ...draftOf(session, order, "fulfillment", fulfillment.id), seen }
}

/** Fulfillments and statuses. `records` are those that the order has. */
export function progressDrafts(
  session: Session,
  order: StoreOrder,
  records: LedgerRecord[],
): RecordDraft[] {
  const find = (entity: Entity, id = order.id): LedgerRecord | undefined =>
    records.find((record) => record.entity === entity && record.local_id === id)
  const record = find("order")
  const drafts: RecordDraft[] = []

  for (const fulfillment of isOn(session, "fulfillment") ? order.fulfillments : []) {
    const isNew =
      !fulfillment.canceled_at &&
      fulfillment.origin?.connection_id !== session.connection.id &&
      isOurs(session, order, record, fulfillment) &&
      linesOf(order).some(
        ({ id, requires_shipping }) => requires_shipping && fulfillment.quantities[id],
      )
    if (!isNew && !find("fulfillment", fulfillment.id)) continue
    drafts.push(fulfillmentDraft(session, order, fulfillment))
  }
  if (order.erased && record?.synced_at && (awaitsShipping(order) || find("erasure"))) {
    drafts.push({ ...draftOf(session, order, "erasure"), seen: String(awaitsShipping(order)) })
  }
  if (!isOn(session, "status")) return drafts

  const status = statusOf(order)
  if (session.remote.statuses?.save && (status !== "pending" || find("status"))) {
    drafts.push({ ...draftOf(session, order, "status"), seen: status })
  }
  // Cancelling the order in the store is what resolves a cancellation in the remote.
  if (find("remote_status")?.state === "failed" && status === "canceled") {
    drafts.push({ ...draftOf(session, order, "remote_status"), seen: status })
  }
  return drafts
}

/** For orders that a person wants sent, though they are from before the start date. */
export async function draftsInFull(
  session: Session,
  orders: LedgeredOrder[],
): Promise<RecordDraft[]> {
  // A later payment may have left a record that may only look for its order.
  const bound = orders.flatMap(({ record }) => (record?.link_only ? record.id : []))
  if (bound.length) await session.sync.ledger.update(bound, { link_only: false })
  return orders.map(({ order, record }) => ({
    ...orderDraft(session, order, record),
    link_only: false,
  }))
}
