import type { Changes, Pages, RemoteShipment } from "../contract"
import { fields, instantOf, type Domain, type OdooApi } from "./api"
import { changesDomain } from "./queries"

interface Delivery {
  name: string
  sale_id: number
  date_done: string
  note: string | false
  backorder_id: { note: string | false } | false
  picking_type_id: { warehouse_id: number | false }
  carrier_tracking_ref: string | false
  carrier_tracking_url: string | false
  move_ids: {
    state: string
    product_id: { id: number; display_name: string }
    quantity: number
    sale_line_id: { id: number; product_id: number } | false
  }[]
}

const DELIVERY_FIELDS = fields(
  "name",
  "sale_id",
  "date_done",
  "note",
  "carrier_tracking_ref",
  "carrier_tracking_url",
  {
    backorder_id: fields("note"),
    picking_type_id: fields("warehouse_id"),
    move_ids: fields("state", "quantity", {
      product_id: fields("display_name"),
      sale_line_id: fields("product_id"),
    }),
  },
)

export const ANY_MARK = /<p>Shipped by the store as ([\w-]+)\.<\/p>/g

/** Leaves out returns, what is sent again after one, and the inner steps of a warehouse. */
export const TO_CUSTOMER: Domain = [
  ["sale_id", "!=", false],
  ["location_dest_id.usage", "=", "customer"],
  ["return_id", "=", false],
]

export async function* listDeliveries(api: OdooApi, query: Changes): Pages<RemoteShipment> {
  const domain: Domain = [
    ...TO_CUSTOMER,
    ["state", "=", "done"],
    ...changesDomain(query, "sale_id"),
  ]
  for await (const page of api.pages<Delivery>("stock.picking", domain, DELIVERY_FIELDS)) {
    yield page.map((delivery) => ({
      id: String(delivery.id),
      number: delivery.name,
      url: api.link("stock.picking", delivery.id),
      order_id: String(delivery.sale_id),
      location_id: String(delivery.picking_type_id.warehouse_id || "") || null,
      shipped_at: instantOf(delivery.date_done),
      external_id: shippedAs(delivery),
      lines: delivery.move_ids
        .filter(({ state, quantity }) => state === "done" && quantity > 0)
        .map(({ sale_line_id: line, product_id, quantity }) => ({
          // A kit's components name the kit's line, but their quantities are not the kit's.
          line_id: line && line.product_id === product_id.id ? String(line.id) : null,
          product_id: String(product_id.id),
          product_label: product_id.display_name,
          quantity,
        })),
      tracking: trackingOf(delivery),
    }))
  }
}

/** A backorder inherits the note of the delivery that it was split from. */
function shippedAs({ note, backorder_id }: Delivery): string | undefined {
  const markIn = (text: string | false): string | undefined =>
    [...String(text).matchAll(ANY_MARK)].at(0)?.[1]
  const mark = markIn(note)
  return backorder_id && markIn(backorder_id.note) === mark ? undefined : mark
}

/** Several parcels' numbers share the one field, and the link is then for none of them. */
function trackingOf(delivery: Delivery): RemoteShipment["tracking"] {
  const text = delivery.carrier_tracking_ref || ""
  const numbers = text
    .split(/[,;]/)
    .map((number) => number.trim())
    .filter(Boolean)
  const url = numbers.length === 1 ? URL.parse(delivery.carrier_tracking_url || "")?.href : null
  return numbers.map((number) => ({ number, url: url ?? null }))
}
