import { byReference, type ListedRecord, type Listing, type ListingQuery } from "../listing"
import { anyOf, type Domain, fields, type OdooApi } from "./api"
import { type Currency, CURRENCY_FIELDS } from "./currency"

export interface Held {
  id: number
  name: string | false
  state: string
  currency_id: Currency
}

export const DIRECTIONS = { payment: "inbound", refund: "outbound" }

export const HELD_FIELDS = fields("name", "state", { currency_id: CURRENCY_FIELDS })

const STATES: Record<string, ListedRecord["state"]> = {
  draft: "draft",
  sent: "draft",
  cancel: "canceled",
  canceled: "canceled",
  rejected: "canceled",
}

export function listing(api: OdooApi): Listing {
  return (query) => (query.entity === "order" ? listOrders(api, query) : listPayments(api, query))
}

export function listed(
  api: OdooApi,
  model: string,
  { id, name, state, currency_id }: Held,
  amount: number,
  order_id?: string,
): ListedRecord {
  return {
    id: String(id),
    number: name || undefined,
    url: api.link(model, id),
    total: amount.toFixed(currency_id.decimal_places),
    currency_code: currency_id.name.toLowerCase(),
    state: STATES[state] ?? "booked",
    order_id: order_id ?? null,
  }
}

const withIds = ({ ids }: ListingQuery): Domain => [["id", "in", ids.map(Number)]]

async function listOrders(api: OdooApi, query: ListingQuery): Promise<ListedRecord[]> {
  const orders = byReference(query.orders)
  const named: Domain = [
    ["date_order", ">=", `${query.since} 00:00:00`],
    ["client_order_ref", "in", [...orders.keys()]],
  ]
  const rows = await api.search<Held & { amount_total: number; client_order_ref: string | false }>(
    "sale.order",
    anyOf(withIds(query), named),
    { ...HELD_FIELDS, ...fields("amount_total", "client_order_ref") },
  )
  return rows.map((row) =>
    listed(api, "sale.order", row, row.amount_total, orders.get(row.client_order_ref || "")),
  )
}

/** By id alone, since `holdings` says which payments an order has. */
async function listPayments(api: OdooApi, query: ListingQuery): Promise<ListedRecord[]> {
  const rows = await api.search<Held & { amount: number }>("account.payment", withIds(query), {
    ...HELD_FIELDS,
    ...fields("amount"),
  })
  return rows.map((row) => listed(api, "account.payment", row, row.amount))
}
