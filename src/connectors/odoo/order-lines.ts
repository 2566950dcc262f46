import { JobError } from "../../modules/queue/job-error"
import type { Line, OrderLine } from "../documents"
import { fields, type OdooApi, type Values } from "./api"
import { priceLine } from "./pricing"
import { archivedAmong } from "./products"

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

/** The values of new lines, by the store's line ids. A mapping or a cached match may be outdated. */
export async function newLines(
  api: OdooApi,
  lines: OrderLine[],
  currency_id: number,
): Promise<Map<string, Values>> {
  const mapped = await Promise.all(
    lines.map(async (line) => {
      const [product, values] = await Promise.all([
        productOf(api, line),
        lineValues(api, line, currency_id),
      ])
      return { line, product: Number(product), values }
    }),
  )
  const items = mapped.filter(({ line }) => line.kind === "item")
  const archived = await archivedAmong(
    api,
    items.map(({ product }) => product),
  )
  return new Map(
    mapped.map(({ line, product, values }) => {
      const product_id = archived.has(product) ? archived.get(product) : product
      if (!product_id) throw archivedError(line)
      return [line.id, { product_id, is_delivery: line.kind === "shipping", ...values }]
    }),
  )
}

function archivedError({ product: { key, label } }: OrderLine): JobError {
  return new JobError("validation", `The product for SKU "${label}" is archived in Odoo`, {
    cause: `archived SKU "${label}"`,
    remedy: "Restore it in Odoo or map the SKU to another product, then retry.",
    details: { fix: { type: "map", kind: "sku", key, label } },
  })
}

// The price always goes with the quantity, or Odoo would put the list price back.
export async function lineValues(
  api: OdooApi,
  line: OrderLine,
  currency_id: number,
): Promise<Values> {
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
