import { dayIn } from "../../connectors/dates"
import type { DatedDocument, OrderDocument, StoreValue } from "../../connectors/documents"
import type { StoreOrder } from "../../medusa/types"
import type { Entity } from "../../modules/sync/ledger"
import { linesOf, saleOf } from "../books/sale"
import { identity } from "../records/identity"
import { fulfilledOf, standingFulfillments } from "./progress"

/** The fields of a document that is booked on a day, in the order's currency. */
export function datedFields(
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

/** The fields by which another document names its order. */
export function orderFields({ id, reference }: StoreOrder): {
  order_id: string
  order_reference: string
} {
  return { order_id: id, order_reference: reference }
}

/** The order's location, if all of its goods come from one. */
function locationOf(order: StoreOrder): StoreValue | null {
  const used = [...order.reserved_at, ...standingFulfillments(order).map((one) => one.location)]
  return new Set(used.map(({ key }) => key)).size === 1 ? used[0] : null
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
    ...datedFields("order", order, order, timeZone),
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

/** Leaves out what is no edit of the order: its status has a record of its own, and goods move by themselves. */
export function orderEssence(document: OrderDocument): unknown {
  return {
    ...document,
    date: null,
    location: null,
    fulfilled: null,
    status: document.status === "canceled",
  }
}
