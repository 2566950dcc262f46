import type { Line, OrderDocument, OrderLine } from "../documents"
import { refusal } from "../refusal"
import { fields, type OdooApi, type Values } from "./api"
import { sameAmount } from "./currency"
import { priceLine } from "./pricing"
import { assertUnlocked, type SalesOrder, type SalesOrderLine } from "./sales-order"

export async function productOf(api: OdooApi, line: Line): Promise<number | false> {
  if (!line.product) return false
  if (line.kind === "item") return Number(await api.context.mapped("sku", line.product))
  const id = await api.context.mapped("shipping_method", line.product)
  const carrier = await api.context.cached(`carrier:${id}`, () =>
    api.read<{ product_id: number }>(
      "delivery.carrier",
      id,
      fields("product_id"),
      "delivery method",
    ),
  )
  return carrier.product_id
}

export async function newLine(api: OdooApi, line: OrderLine, currency_id: number): Promise<Values> {
  const [product_id, values] = await Promise.all([
    productOf(api, line),
    lineValues(api, line, currency_id),
  ])
  return { product_id, is_delivery: line.kind === "shipping", ...values }
}

// The price always goes with the quantity, or Odoo would put the list price back.
async function lineValues(api: OdooApi, line: OrderLine, currency_id: number): Promise<Values> {
  const { extra_tax_data, ...pricing } = await priceLine(api, line, currency_id)
  const discount = Number(line.discount) ? `\nAfter a discount of ${line.discount}` : ""
  return {
    name: line.title + discount,
    product_uom_qty: line.quantity,
    ...pricing,
    extra_tax_data: { ...extra_tax_data, store_line_id: line.id },
  }
}

/** Whether a line in Odoo has the product and the taxes that the mappings now give. */
export function isMappedAs(
  held: { product_id: unknown; tax_ids: number[] },
  wanted: Values,
): boolean {
  const taxes = (ids: unknown): string => (ids as number[]).toSorted().join()
  return held.product_id === wanted.product_id && taxes(held.tax_ids) === taxes(wanted.tax_ids)
}

/**
 * Makes the order's lines equal to the document's, and tells whether that took a write. With
 * `remap`, their products and taxes follow the mappings too.
 */
export async function updateLines(
  api: OdooApi,
  order: SalesOrder,
  pairs: Map<string, SalesOrderLine>,
  document: OrderDocument,
  remap: boolean,
): Promise<boolean> {
  const currency_id = order.currency_id.id
  const added = document.lines.filter(({ id }) => !pairs.has(id))
  const compared = document.lines.map(async (line) => {
    const held = pairs.get(line.id)
    if (!held) return []
    const mapped = remap ? await newLine(api, line, currency_id) : undefined
    const product_id = held.product_id && held.product_id.id
    const isSame =
      held.product_uom_qty === line.quantity &&
      sameAmount(held.price_subtotal, line.net_total) &&
      sameAmount(held.price_total, line.total) &&
      (!mapped || isMappedAs({ ...held, product_id }, mapped))
    return isSame ? [] : [{ line, held, mapped }]
  })
  const changed = (await Promise.all(compared)).flat()
  const kept = new Set(document.lines.map(({ id }) => id))
  const removed = [...pairs].flatMap(([id, held]) =>
    held.product_uom_qty && !kept.has(id) ? [held] : [],
  )
  if (!added.length && !changed.length && !removed.length) return false

  assertUnlocked(order)
  const cutsShipped =
    removed.some((held) => held.qty_delivered > 0) ||
    changed.some(({ line, held }) => line.quantity < held.qty_delivered)
  if (cutsShipped) {
    const remedy = "Book the goods' return in Odoo and retry, or undo the edit in the store."
    throw refusal(order.name, "an edit removes goods that Odoo has shipped", remedy)
  }

  const additions = await Promise.all(
    added.map(async (line) => ({
      ...(await newLine(api, line, currency_id)),
      id: `line_${order.id}_${line.id}`,
      order_id: order.id,
    })),
  )
  const updates = await Promise.all(
    changed.map(async ({ line, held, mapped }) => [
      1,
      held.id,
      mapped ?? (await lineValues(api, line, currency_id)),
    ]),
  )
  // A confirmed order's lines cannot be deleted.
  const removals = removed.map(({ id }) => [1, id, { product_uom_qty: 0 }])
  if (additions.length) await api.createOnce("sale.order.line", additions)
  const order_line = [...updates, ...removals]
  if (order_line.length) await api.write("sale.order", [order.id], { order_line })
  return true
}
