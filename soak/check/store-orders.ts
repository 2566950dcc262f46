import type { AxiosInstance } from "axios"
import { bySku, cents, type Quantities, type Sale } from "./books"

export interface StoreOrder {
  id: string
  reference: string
  sales_channel_id: string
  /** False if a fault cut its checkout short before the payment was authorized. */
  checked_out: boolean
  /** False too if its payment was voided, which Medusa does before it marks an order as cancelled. */
  authorized: boolean
  /** False if any request about it failed, after which Medusa may keep too much or too little reserved. */
  undisturbed: boolean
  sale: Sale
  payments: number[]
  refunds: number[]
  /** Of its captures and refunds. */
  money_ids: string[]
  shipped: Quantities
  reserved: Quantities
}

interface ApiPayment {
  canceled_at: string | null
  captures: { id: string; amount: number }[]
  refunds: { id: string; amount: number; status: string }[]
}

interface ApiOrder extends Record<"item_total" | "shipping_total" | "tax_total", number> {
  id: string
  display_id: number
  status: string
  sales_channel_id: string
  currency_code: string
  items: {
    id: string
    variant_sku: string
    detail: { quantity: number; shipped_quantity: number }
  }[]
  payment_collections: { payments: ApiPayment[] }[]
}

interface Reservation extends Record<"line_item_id" | "location_id", string> {
  quantity: number
  inventory_item: { sku: string }
}

const FIELDS = [
  "display_id,status,sales_channel_id,currency_code,total,item_total,shipping_total,tax_total",
  "*items,*items.detail",
  "payment_collections.payments.canceled_at",
  "*payment_collections.payments.captures,*payment_collections.payments.refunds",
].join()

/** Every page of a list in the admin API. */
export async function readAll<Row>(
  admin: AxiosInstance,
  list: string,
  fields: string,
): Promise<Row[]> {
  const rows: Row[] = []
  for (let count = 1; rows.length < count;) {
    const params = { fields, order: "id", offset: rows.length, limit: 100 }
    const { data } = await admin.get(`/admin/${list}`, { params })
    rows.push(...data[list.replace("-", "_")])
    count = data.count
  }
  return rows
}

export function readReservations(admin: AxiosInstance): Promise<Reservation[]> {
  return readAll(admin, "reservations", "line_item_id,location_id,quantity,inventory_item.sku")
}

/** From Medusa's own API, with the totals that Medusa works out. `undisturbed` holds order ids. */
export async function readStoreOrders(
  admin: AxiosInstance,
  undisturbed = new Set<string>(),
): Promise<StoreOrder[]> {
  const orders = await readAll<ApiOrder>(admin, "orders", FIELDS)
  const reservations = await readReservations(admin)
  return orders
    .toSorted((one, other) => one.display_id - other.display_id)
    .map((order) => summarize(order, reservations, undisturbed.has(order.id)))
}

function summarize(order: ApiOrder, reservations: Reservation[], undisturbed: boolean): StoreOrder {
  const payments = order.payment_collections.flatMap((collection) => collection.payments)
  const units = (field: "quantity" | "shipped_quantity"): Quantities =>
    bySku(order.items.map(({ variant_sku, detail }) => [variant_sku, detail[field]]))
  return {
    id: order.id,
    reference: String(order.display_id),
    sales_channel_id: order.sales_channel_id,
    checked_out: payments.length > 0,
    authorized: payments.some(({ canceled_at }) => !canceled_at),
    undisturbed,
    sale: {
      currency: order.currency_code,
      // Medusa lowers `total` by refunds, which are booked apart from the sale.
      total: cents(order.item_total + order.shipping_total),
      tax: cents(order.tax_total),
      quantities: units("quantity"),
      canceled: order.status === "canceled",
    },
    payments: payments.flatMap(({ captures }) => captures).map(({ amount }) => cents(amount)),
    refunds: payments
      .flatMap(({ refunds }) => refunds)
      .filter(({ status }) => status === "succeeded")
      .map(({ amount }) => cents(amount)),
    money_ids: payments
      .flatMap(({ captures, refunds }) => [...captures, ...refunds])
      .map(({ id }) => id),
    shipped: units("shipped_quantity"),
    reserved: bySku(
      reservations
        .filter(({ line_item_id }) => order.items.some(({ id }) => id === line_item_id))
        .map(({ inventory_item, quantity }) => [inventory_item.sku, quantity]),
    ),
  }
}
