import { byReference, type ListedRecord, type Listing, type ListingQuery } from "../listing"
import { type Domain, fields, literal, type OdooApi } from "./api"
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

/** The records with the query's ids, and those that pass both further conditions. */
async function read<Row>(
  api: OdooApi,
  model: string,
  { ids }: ListingQuery,
  [recent, named]: [Domain, Domain],
  names: string[],
): Promise<(Row & Held)[]> {
  const specification = { ...HELD_FIELDS, ...fields(...names) }
  const found = [
    ...(await api.search<Row & Held>(model, [["id", "in", ids.map(Number)]], specification)),
    ...(await api.search<Row & Held>(model, [...recent, ...named], specification)),
  ]
  return [...new Map(found.map((row) => [row.id, row])).values()]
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

async function listOrders(api: OdooApi, query: ListingQuery): Promise<ListedRecord[]> {
  const orders = byReference(query.orders)
  const rows = await read<{ amount_total: number; client_order_ref: string | false }>(
    api,
    "sale.order",
    query,
    [
      [["date_order", ">=", `${query.since} 00:00:00`]],
      [["client_order_ref", "in", [...orders.keys()]]],
    ],
    ["amount_total", "client_order_ref"],
  )
  return rows.map((row) =>
    listed(api, "sale.order", row, row.amount_total, orders.get(row.client_order_ref || "")),
  )
}

/** A payment names its order only in its memo, which starts with Odoo's number for that. */
async function listPayments(api: OdooApi, query: ListingQuery): Promise<ListedRecord[]> {
  const orders = query.orders.flatMap(({ id, remote }) =>
    remote?.number ? [{ id, number: remote.number }] : [],
  )
  const named: Domain = [
    ...orders.map(() => "|" as const),
    ["memo", "in", orders.map(({ number }) => number)],
    ...orders.map(({ number }): Domain[number] => ["memo", "=like", `${literal(number)} - %`]),
  ]
  const direction = query.entity === "payment" ? DIRECTIONS.payment : DIRECTIONS.refund
  const recent: Domain = [
    ["payment_type", "=", direction],
    ["date", ">=", query.since],
  ]
  const rows = await read<{ amount: number; memo: string | false }>(
    api,
    "account.payment",
    query,
    [recent, named],
    ["amount", "memo"],
  )
  return rows.map((row) => {
    const order = orders.find(({ number }) => `${row.memo} - `.startsWith(`${number} - `))
    return listed(api, "account.payment", row, row.amount, order?.id)
  })
}
