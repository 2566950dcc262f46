import type { RemoteRecord } from "../contract"
import type { StoreValue } from "../documents"
import { refusal } from "../refusal"
import { fields, type OdooApi } from "./api"
import { readBack, TOTALS_FIELDS, type Totals } from "./currency"
import { shippingProducts } from "./products"
import type { Proposal } from "./taxes"
import { toOwnUnit, type Unit, UNIT_FIELDS } from "./units"

interface Product {
  id: number
  type: string
  invoice_policy: string
  default_code: string | false
  active: boolean
  uom_id: Unit
}

export interface SalesOrderLine {
  id: number
  /** `false` on a section or a note. */
  product_id: Product | false
  product_updatable: boolean
  is_delivery: boolean
  is_downpayment: boolean
  tax_ids: number[]
  /** The unit that staff chose. The next two are in the product's own. */
  product_uom_id: Unit | false
  product_uom_qty: number
  qty_delivered: number
  qty_invoiced: number
  price_subtotal: number
  price_total: number
  /** The lines that the connector wrote name the store's line here, which Odoo ignores. */
  extra_tax_data: { store_line_id?: string } | false
}

export interface SalesOrder extends Totals {
  id: number
  name: string
  state: "draft" | "sent" | "sale" | "cancel"
  locked: boolean
  delivery_status: string | false
  warehouse_id: number
  carrier_id: number | false
  fiscal_position_id: number | false
  team_id: number | false
  partner_id: number
  partner_invoice_id: number
  partner_shipping_id: number
  order_line: SalesOrderLine[]
}

const LINE_FIELDS = fields(
  {
    product_id: fields("type", "invoice_policy", "default_code", "active", { uom_id: UNIT_FIELDS }),
    product_uom_id: UNIT_FIELDS,
  },
  "product_updatable",
  "is_delivery",
  "is_downpayment",
  "tax_ids",
  "product_uom_qty",
  "qty_delivered",
  "qty_invoiced",
  "price_subtotal",
  "price_total",
  "extra_tax_data",
)

const ORDER_FIELDS = {
  ...TOTALS_FIELDS,
  ...fields("name", "state", "locked", "delivery_status", "warehouse_id", "carrier_id"),
  ...fields("fiscal_position_id", "team_id"),
  ...fields("partner_id", "partner_invoice_id", "partner_shipping_id", { order_line: LINE_FIELDS }),
}

export async function readOrder(api: OdooApi, id: number | string): Promise<SalesOrder> {
  const order = await api.read<SalesOrder>("sale.order", id, ORDER_FIELDS, "sales order")
  for (const line of order.order_line) toOwnUnit(line)
  return order
}

export function orderRecord(
  api: OdooApi,
  order: Totals & Pick<SalesOrder, "id" | "name" | "warehouse_id">,
): RemoteRecord {
  return {
    id: String(order.id),
    number: order.name,
    url: api.link("sale.order", order.id),
    ...(order.warehouse_id && { location_id: String(order.warehouse_id) }),
    ...readBack(order),
  }
}

/** An order that reached Odoo by another road, and whose lines the connector has never written. */
export function isLinked(record: RemoteRecord | null): boolean {
  return record !== null && !record.lines
}

type StoreLine = { id: string | null; kind?: string; product: StoreValue | null }

/** Odoo's lines by the store's line ids. Those of a linked order are recognised by their product. */
export async function pairLines(
  api: OdooApi,
  order: SalesOrder,
  record: RemoteRecord | null,
  lines: StoreLine[],
): Promise<Map<string, SalesOrderLine>> {
  const pairs = new Map<string, SalesOrderLine>()
  const byId = new Map(order.order_line.map((held) => [String(held.id), held]))
  for (const [storeId, id] of Object.entries(record?.lines ?? {})) {
    if (byId.has(id)) pairs.set(storeId, byId.get(id)!)
  }
  for (const held of order.order_line) {
    const storeId = storeLineIdOf(held)
    if (storeId && !pairs.has(storeId)) pairs.set(storeId, held)
  }
  if (isLinked(record)) await pairByProduct(api, order, pairs, lines)
  return pairs
}

/** Adds to `pairs`, for each line that lacks one, a free line of Odoo's for the same product. */
export async function pairByProduct(
  api: OdooApi,
  order: SalesOrder,
  pairs: Map<string, SalesOrderLine>,
  lines: StoreLine[],
): Promise<void> {
  for (const { id, kind, product } of lines) {
    if (!id || !product || pairs.has(id)) continue
    // A line that staff have emptied comes last.
    const free = unpairedLines(order, pairs).toSorted(
      (a, b) => Number(!a.product_uom_qty) - Number(!b.product_uom_qty),
    )
    if (!free.length) return
    const isShipping = kind === "shipping"
    const wanted = isShipping
      ? await shippingProducts(api)
      : [Number(await api.context.mappedIfAny("sku", product))]
    const held = free.find(({ is_delivery, product_id }) => {
      if (!product_id) return false
      if (wanted.includes(product_id.id)) return true
      // An archived product no longer matches its SKU, but stays on the orders that have it.
      return isShipping
        ? is_delivery
        : !product_id.active && product_id.default_code === product.key
    })
    if (held) pairs.set(id, held)
  }
}

/** Leaves out notes and prepayments, which have no counterpart in the store. */
export function unpairedLines(
  order: SalesOrder,
  pairs: Map<string, SalesOrderLine>,
): SalesOrderLine[] {
  const taken = new Set([...pairs.values()].map(({ id }) => id))
  return order.order_line.filter(
    ({ id, product_id, is_downpayment }) => product_id && !is_downpayment && !taken.has(id),
  )
}

/** Whether the connector wrote its lines, though perhaps for a connection that has been removed. */
export function hasOwnLines({ order_line }: SalesOrder): boolean {
  return order_line.some(storeLineIdOf)
}

/** What a bill or an edit of this line would be taxed with, were it made in Odoo. */
export function proposalOf(held: SalesOrderLine): Proposal {
  const isService = !!held.product_id && held.product_id.type === "service"
  return { tax_ids: held.tax_ids, isService, ...(!storeLineIdOf(held) && { from: "staff" }) }
}

function storeLineIdOf({ extra_tax_data }: SalesOrderLine): string | undefined {
  return extra_tax_data ? extra_tax_data.store_line_id : undefined
}

export function assertUnlocked(order: SalesOrder): void {
  if (!order.locked) return
  throw refusal(order.name, "the order is locked in Odoo", "Unlock it in Odoo, then retry.")
}

/**
 * Odoo itself would cancel a shipped or invoiced order, and leave the goods and the debt. The lines
 * with the ids `toBeCredited` get their credit note from the store.
 */
export async function cancelOrder(
  api: OdooApi,
  order: SalesOrder,
  toBeCredited: string[] = [],
): Promise<void> {
  if (order.state === "cancel") return
  if (order.order_line.some((line) => line.qty_delivered > 0)) {
    const remedy = "Book the goods' return in Odoo and retry, or set this to done."
    throw refusal(order.name, "the order was cancelled, but Odoo has shipped it", remedy)
  }
  if (
    order.order_line.some(
      (line) => line.qty_invoiced > 0 && !toBeCredited.includes(String(line.id)),
    )
  ) {
    const remedy = "Reverse the invoice in Odoo and retry, or set this to done."
    throw refusal(order.name, "the order was cancelled, but Odoo has invoiced it", remedy)
  }
  assertUnlocked(order)
  await api.call("sale.order", "action_cancel", { ids: [order.id] })
}
