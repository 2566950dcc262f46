import { dayIn } from "../../connectors/dates"
import type {
  BillDocument,
  CashDocument,
  CustomerDocument,
  DatedDocument,
  Document,
  OrderDocument,
  ShipmentDocument,
  StatusDocument,
  StoreStatus,
  StoreValue,
} from "../../connectors/documents"
import type { Entity } from "../../modules/sync/types"
import type { Bill } from "../books/bill"
import { linesOf, saleOf } from "../books/sale"
import type { StoreCustomer } from "../../medusa/read/customers"
import type { StoreFulfillment, StoreMovement, StoreOrder } from "../../medusa/types"

export function identity(entity: Entity, id: string): Document {
  return { id, external_id: `${entity}-${id}`.replaceAll(/[^\w-]/g, "_") }
}

function dated(
  entity: Entity,
  order: StoreOrder,
  { id, created_at }: { id: string; created_at: string },
  timeZone: string,
): DatedDocument {
  return {
    ...identity(entity, id),
    created_at,
    date: dayIn(timeZone, created_at),
    currency_code: order.currency_code,
  }
}

function ofOrder({ id, reference }: StoreOrder): { order_id: string; order_reference: string } {
  return { order_id: id, order_reference: reference }
}

function locationOf({ reserved_at, fulfillments }: StoreOrder): StoreValue | null {
  const used = [
    ...reserved_at,
    ...fulfillments.filter(({ canceled_at }) => !canceled_at).map(({ location }) => location),
  ]
  return new Set(used.map(({ key }) => key)).size === 1 ? used[0] : null
}

export function fulfilledOf({ fulfillments }: StoreOrder): Record<string, number> {
  const fulfilled: Record<string, number> = {}
  for (const { quantities } of fulfillments.filter(({ canceled_at }) => !canceled_at))
    for (const [id, units] of Object.entries(quantities))
      fulfilled[id] = (fulfilled[id] ?? 0) + units
  return fulfilled
}

export function orderDocument(order: StoreOrder, timeZone: string): OrderDocument {
  const {
    reference,
    status,
    customer_id,
    email,
    sales_channel_id,
    shipping_address,
    billing_address,
    metadata,
  } = order
  const codes = linesOf(order).flatMap(({ discounts }) =>
    discounts.flatMap(({ code }) => code ?? []),
  )
  return {
    ...dated("order", order, order, timeZone),
    reference,
    status,
    customer_id,
    email,
    sales_channel_id,
    location: locationOf(order),
    shipping_address,
    billing_address,
    ...saleOf(order),
    fulfilled: fulfilledOf(order),
    promotion_codes: [...new Set(codes)],
    metadata,
  }
}

/** Statuses travel by themselves, and the location shifts with reservations and fulfillments. */
export function orderEssence(document: OrderDocument): unknown {
  return {
    ...document,
    date: null,
    location: null,
    fulfilled: null,
    status: document.status === "canceled",
  }
}

export function customerDocument({
  dormant: _dormant,
  ...customer
}: StoreCustomer): CustomerDocument {
  return { ...identity("customer", customer.id), ...customer }
}

export function cashEntity({ type }: StoreMovement): "payment" | "refund" {
  return type === "capture" ? "payment" : "refund"
}

export function paymentMethod(provider: string): StoreValue {
  return { key: provider, label: provider }
}

export function cashDocument(
  order: StoreOrder,
  cash: StoreMovement,
  timeZone: string,
): CashDocument {
  return {
    ...dated(cashEntity(cash), order, cash, timeZone),
    ...ofOrder(order),
    amount: cash.amount,
    payment_id: cash.payment?.id ?? null,
    method: paymentMethod(cash.method),
    note: cash.note,
  }
}

export function billDocument(order: StoreOrder, bill: Bill, timeZone: string): BillDocument {
  const { reason, lines, net_total, tax_total, total } = bill
  return {
    ...dated(bill.entity, order, bill, timeZone),
    ...ofOrder(order),
    reason,
    lines,
    restock: order.receipts.find(({ id }) => id === bill.id)?.undamaged,
    net_total,
    tax_total,
    total,
  }
}

export function shipmentDocument(
  order: StoreOrder,
  fulfillment: StoreFulfillment,
  timeZone: string,
): ShipmentDocument {
  const { id, created_at, location, quantities, tracking } = fulfillment
  return {
    ...identity("fulfillment", id),
    ...ofOrder(order),
    created_at,
    date: dayIn(timeZone, created_at),
    location,
    lines: linesOf(order)
      .filter((line) => quantities[line.id] > 0)
      .map((line) => ({ id: line.id, product: line.product, quantity: quantities[line.id] })),
    tracking,
  }
}

/** Medusa's own status, or while that is pending, how far the goods have come. */
export function statusOf(order: StoreOrder): StoreStatus {
  if (order.status !== "pending") return order.status as StoreStatus
  const left = order.fulfillments.filter((f) => !f.canceled_at && (f.shipped_at || f.delivered_at))
  if (!left.length) return "pending"
  const goods = linesOf(order).filter(({ requires_shipping }) => requires_shipping)
  const cover = (fulfillments: StoreFulfillment[]): boolean =>
    goods.every(
      ({ id, quantity }) =>
        fulfillments.reduce((total, f) => total + (f.quantities[id] ?? 0), 0) >= quantity,
    )
  if (cover(left.filter(({ delivered_at }) => delivered_at))) return "delivered"
  return cover(left) ? "shipped" : "partially_shipped"
}

export function statusValue(status: StoreStatus): StoreValue {
  return { key: status, label: status.replace("_", " ") }
}

export function statusDocument(order: StoreOrder): StatusDocument {
  return { ...identity("status", order.id), ...ofOrder(order), status: statusOf(order) }
}
