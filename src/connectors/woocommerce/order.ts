import { z } from "@medusajs/framework/zod"
import { decode } from "html-entities"
import { statusError } from "../http"
import {
  orderOf,
  replyOf,
  shopAddress,
  shopAmount,
  shopAmountOrZero,
  shopId,
  shopText,
  versionOf,
} from "../shop-data"
import type {
  SourceEntry,
  SourceLine,
  SourceOrder,
  SourceProduct,
  SourceRefund,
  SourceStage,
} from "../source"
import type { Get } from "./api"

/** By default each line is rounded by itself, and the lines no longer add up. */
export const DECIMALS = 6

const NO_ORDER = ["trash", "checkout-draft", "auto-draft"]
const STAGES = new Map<string, SourceStage>([
  ["pending", "unpaid"],
  ["on-hold", "unpaid"],
  ["processing", "paid"],
  ["completed", "completed"],
  ["cancelled", "canceled"],
  ["failed", "canceled"],
  ["refunded", "refunded"],
])

const time = z.iso.datetime({ local: true }).transform((text) => text.replace(/Z?$/, "Z"))
const name = shopText.transform((text) => decode(text))

const address = z.object({
  first_name: shopText,
  last_name: shopText,
  company: shopText,
  address_1: shopText,
  address_2: shopText,
  city: shopText,
  state: shopText,
  postcode: shopText,
  country: shopText,
  phone: shopText,
  email: shopText,
})

const charge = z.object({
  total: shopAmount,
  total_tax: shopAmountOrZero,
  taxes: z.array(z.object({ id: shopText, total: shopAmountOrZero })).default([]),
})

/** One malformed order must not stop the listing, so that reads no more than this. */
export const listedRow = z.looseObject({
  id: shopId,
  number: shopText,
  date_created_gmt: time.nullable(),
  date_modified_gmt: time,
})

const orderRow = z.object({
  ...listedRow.shape,
  status: shopText,
  currency: shopText,
  prices_include_tax: z.boolean(),
  date_paid_gmt: time.nullish(),
  date_completed_gmt: time.nullish(),
  billing: address,
  shipping: address,
  payment_method: shopText,
  transaction_id: shopText,
  total: shopAmount,
  total_tax: shopAmount,
  line_items: z.array(
    charge.extend({
      name,
      sku: shopText,
      variation_id: shopText,
      quantity: z.coerce.number(),
      subtotal: shopAmount,
    }),
  ),
  shipping_lines: z.array(charge.extend({ method_title: name, method_id: shopText })),
  fee_lines: z.array(charge.extend({ name })),
  coupon_lines: z.array(z.object({ code: name })),
  tax_lines: z.array(z.object({ rate_id: shopText, rate_code: name, rate_percent: shopText })),
  refunds: z.array(z.object({ id: shopId, reason: shopText, total: shopAmount })),
})
type OrderRow = z.output<typeof orderRow>

export function listed(row: z.output<typeof listedRow>): SourceEntry {
  return {
    id: row.id,
    number: row.number || row.id,
    created_at: row.date_created_gmt ?? row.date_modified_gmt,
    // Merely viewing an order can move its date.
    version: versionOf(orderRow, row, ["date_modified_gmt"]),
  }
}

function addressOf(fields: z.output<typeof address>): SourceOrder["billing_address"] {
  const { state, postcode, country, email: _email, ...rest } = fields
  return shopAddress({ ...rest, province: state, postal_code: postcode, country_code: country })
}

/** A deleted product has no SKU, and a variation without one of its own reports its parent's. */
function productOf({
  name: title,
  sku,
  variation_id,
}: OrderRow["line_items"][number]): SourceProduct {
  const key = sku || title
  if (!Number(variation_id)) return { key, label: key }
  const variation = {
    key: `${key} / #${variation_id}`,
    label: `${key} / #${variation_id}, ${title}`,
  }
  return { key, label: key, variation }
}

function linesOf(row: OrderRow): SourceLine[] {
  const amounts = ({ total, total_tax, taxes }: z.output<typeof charge>) => {
    const charged = taxes.filter((tax) => Number(tax.total))
    const parts = charged.length || !Number(total_tax) ? charged : [{ id: "", total: total_tax }]
    return {
      quantity: 1,
      subtotal: total,
      total,
      taxes: parts.map(({ id, total: amount }) => {
        const rate = row.tax_lines.find(({ rate_id }) => rate_id === id)
        return { code: rate?.rate_code || "TAX", rate: rate?.rate_percent || null, amount }
      }),
    }
  }
  return [
    ...row.line_items.map((line): SourceLine => {
      const { name: title, quantity, subtotal } = line
      return {
        ...amounts(line),
        kind: "item",
        title,
        product: productOf(line),
        quantity,
        subtotal,
      }
    }),
    ...row.fee_lines.map((line): SourceLine => ({
      ...amounts(line),
      kind: "fee",
      title: line.name,
      product: null,
    })),
    ...row.shipping_lines.map((line): SourceLine => {
      const title = line.method_title || line.method_id || "Shipping"
      return { ...amounts(line), kind: "shipping", title, product: { key: title, label: title } }
    }),
  ]
}

/** The order lists its refunds; their dates and lines need a call of their own. */
async function refundsOf(get: Get, row: OrderRow, updated_at: string): Promise<SourceRefund[]> {
  if (!row.refunds.length) return []
  const response = await get(`orders/${row.id}/refunds`, { per_page: 100, dp: DECIMALS })
  if (!response.ok) throw statusError(response)
  const refund = z.object({
    id: shopId,
    amount: shopAmount,
    date_created_gmt: time,
    line_items: z.array(z.object({ name, quantity: z.coerce.number() })).nullish(),
  })
  const details = replyOf(z.array(refund), response)
  return row.refunds
    .map(({ id, reason, total }) => {
      const detail = details.find((one) => one.id === id)
      const amount = detail?.amount ?? total.replace("-", "")
      return {
        id,
        amount,
        created_at: detail?.date_created_gmt ?? updated_at,
        note: reason || null,
        // A line with no quantity only lowers a price.
        items: (detail?.line_items ?? [])
          .filter(({ quantity }) => quantity)
          .map(({ name: title, quantity }) => ({ title, quantity: Math.abs(quantity) })),
      }
    })
    .filter(({ amount }) => Number(amount) > 0)
}

export async function readOrder(get: Get, shop: string, id: string): Promise<SourceOrder | null> {
  const response = await get(`orders/${encodeURIComponent(id)}`, { dp: DECIMALS })
  // Any other 404 is the site's, and says nothing of the order.
  if (Object(response.json).code === "woocommerce_rest_shop_order_invalid_id") return null
  if (!response.ok) throw statusError(response)
  if (NO_ORDER.includes(Object(response.json).status)) return null
  const summary = listed(replyOf(listedRow, response))
  const row = orderOf(orderRow, response.json)

  const { status, payment_method: method, date_paid_gmt: paid_at = null } = row
  const updated_at = row.date_modified_gmt
  // Cash on delivery is processed before it is paid.
  const stage = status === "processing" && !paid_at ? "unpaid" : (STAGES.get(status) ?? null)
  return {
    ...summary,
    url: `${shop}/wp-admin/post.php?post=${row.id}&action=edit`,
    updated_at,
    status: { key: status, label: status },
    stage,
    paid_at,
    completed_at: row.date_completed_gmt ?? null,
    email: row.billing.email || null,
    billing_address: addressOf(row.billing),
    shipping_address: addressOf(row.shipping),
    currency_code: row.currency,
    tax_included: row.prices_include_tax,
    lines: linesOf(row),
    coupon_codes: row.coupon_lines.map(({ code }) => code),
    total: row.total,
    tax_total: row.total_tax,
    payment_method: method ? { key: method, label: method } : null,
    transaction_id: row.transaction_id || null,
    refunds: await refundsOf(get, row, updated_at),
  }
}
