import { mayHaveArrived } from "../../modules/sync/ledger"
import type { Handover, LedgerRecord } from "../../modules/sync/types"
import type { Bill } from "../books/bill"
import { isOn, type Session } from "../connections/session"
import type { StoreFulfillment, StoreMovement, StoreOrder } from "../../medusa/types"

// Which orders, and which of their events, are a connection's to send.

export const ORDERS_OFF = "Its latest change waits until order sync is on"

export function isBeforeStart({ connection }: Session, order: StoreOrder): boolean {
  return new Date(order.placed_after) < connection.start_date
}

/** Why the order is not this connection's. A change of settings takes none away that it has. */
export function whyExcluded(
  { connection }: Session,
  order: StoreOrder,
  record?: LedgerRecord,
): string | undefined {
  if (order.withheld && !(record && mayHaveArrived(record)))
    return "it was imported from a shop that does not forward"
  const isInChannel = connection.sales_channel_ids?.includes(order.sales_channel_id ?? "") ?? true
  return record || isInChannel ? undefined : "it is from another sales channel"
}

/** Whether the ledger has the order, or should. */
export function isTracked(session: Session, order: StoreOrder, record?: LedgerRecord): boolean {
  return !!record || (order.checked_out && !whyExcluded(session, order))
}

/** Whether the order must be found in the remote rather than created there. */
export function mustLink(
  session: Session,
  order: StoreOrder,
  record: LedgerRecord | undefined,
): boolean {
  return (record?.link_only ?? true) && (isBeforeStart(session, order) || !isOn(session, "order"))
}

/** `null` for an order that was this connection's to send from the moment it was placed. */
export function handoverOf(session: Session, order: StoreOrder): Handover | null {
  const { start_date, updated_at } = session.connection
  const since = (sales: Date, refunds = sales): Handover => ({
    sales: sales.toISOString(),
    refunds: refunds.toISOString(),
  })
  if (!isOn(session, "order")) return since(new Date(), start_date)
  if (isBeforeStart(session, order)) return since(start_date)
  // An earlier start date, a switch or another channel has brought it into scope since.
  return new Date(order.placed_after) < updated_at ? since(updated_at) : null
}

type OrderEvent = { created_at: string; type?: StoreMovement["type"]; entity?: Bill["entity"] }

/** What happened to a linked order before its handover is taken to be in the remote already. */
export function isOurs(
  session: Session,
  order: StoreOrder,
  record: LedgerRecord | undefined,
  { created_at, type, entity }: OrderEvent,
): boolean {
  if (!record?.linked && !mustLink(session, order, record)) return true
  const handover = record ? record.handover : handoverOf(session, order)
  const since = handover?.[type === "refund" || entity === "credit" ? "refunds" : "sales"]
  return !since || created_at >= since
}

/** A remote that knows orders by the store's ids was only assumed to have one that is linked. */
export function isAssumed({ remote }: Session, record: LedgerRecord | undefined): boolean {
  return !!record?.linked && !!remote.orders?.uses_store_ids
}

/** Whether the connection's settings now allow what they kept from being sent. */
export function isOwed(session: Session, order: StoreOrder, record: LedgerRecord): boolean {
  if (record.skipped_by) return false
  if (record.skip_reason === ORDERS_OFF) return isOn(session, "order")
  const lacksIt = !record.linked || isAssumed(session, record)
  return record.link_only && lacksIt && !mustLink(session, order, record)
}

/** Whether, since the start date, it took goods from stock that the remote counts. */
export function takesRemoteStock({ connection }: Session, fulfillment: StoreFulfillment): boolean {
  return (
    fulfillment.stock_owner === connection.id &&
    new Date(fulfillment.created_at) >= connection.start_date
  )
}
