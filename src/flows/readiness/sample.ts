import type { OrderDocument, StoreValue } from "../../connectors/documents"
import { readVariantsAfter, type SalesRegion } from "../../medusa/read/readiness"
import type { StoreLine, StoreOrder } from "../../medusa/types"
import type { Session } from "../connections/session"
import { orderDocument } from "../orders/document"

const SAMPLE_PRICE = { item: "100", shipping: "10" }
const VARIANTS_TO_TRY = 200

/** One unit at a round price. */
export function sampleLine(
  kind: StoreLine["kind"],
  { key, label }: StoreValue,
  more: Partial<StoreLine> = {},
): StoreLine {
  return {
    id: `sample-${kind}`,
    kind,
    title: label,
    product: { key, label },
    sku: kind === "item" ? key : null,
    variant_id: null,
    requires_shipping: kind === "item",
    quantity: 1,
    returning: 0,
    returned: 0,
    unit_price: SAMPLE_PRICE[kind],
    tax_included: false,
    taxes: [],
    discounts: [],
    metadata: null,
    ...more,
  }
}

/** A product that the remote knows, untaxed. None in a store with no product. */
export async function sampleItem({
  sync: { db },
  mapper,
}: Session): Promise<StoreLine | undefined> {
  const variants = await readVariantsAfter(db, "", VARIANTS_TO_TRY)
  const known = await Promise.all(variants.map(({ product }) => mapper.mappedIfAny("sku", product)))
  const variant = variants.find((_, index) => known[index]) ?? variants.at(0)
  return (
    variant && sampleLine("item", variant.product, { title: variant.title, variant_id: variant.id })
  )
}

/** The document of an order that nobody has placed, from a consumer in the region's first country. */
export function sampleDocument(
  session: Session,
  { currency_code, countries }: Omit<SalesRegion, "id">,
  lines: StoreLine[],
  more: Partial<StoreOrder> = {},
): OrderDocument {
  const now = new Date().toISOString()
  const order: StoreOrder = {
    id: "sample",
    reference: "sample",
    status: "pending",
    version: 1,
    created_at: now,
    updated_at: now,
    placed_after: now,
    is_draft: false,
    from_cart: true,
    checked_out: true,
    currency_code,
    customer_id: null,
    email: null,
    sales_channel_id: null,
    metadata: null,
    shipping_address: null,
    billing_address: null,
    buyer: null,
    tax_country: countries.at(0)?.country_code ?? null,
    tax_provinces: null,
    checkout_payment: null,
    reserved_at: [],
    stamp: "",
    lines: { 1: lines },
    fulfillments: [],
    receipts: [],
    movements: [],
    ...more,
  }
  return orderDocument(session, order, undefined)
}
