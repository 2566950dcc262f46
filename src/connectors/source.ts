// What a connector hands over when its remote is a shop to import orders from. Money is a decimal
// string and need not be rounded; times are ISO 8601 with a zone.
import type { Address, StoreValue } from "./documents"

export const SOURCE_STAGES = ["unpaid", "paid", "completed", "canceled", "refunded"] as const
/** An order is open while it is `unpaid` or `paid`. A `completed` one is paid and has shipped. */
export type SourceStage = (typeof SOURCE_STAGES)[number]

/** Where a merchant chose to start. With neither, it is the shop's first order. */
export interface ImportStart {
  after_id?: string
  after_date?: string
}

export interface OrderSource<Cursor = unknown> {
  /**
   * One page of a pass over the new and changed orders. The cursor is JSON, and `null` at first.
   * The same page may be asked for again. Listing too much is harmless, even before `start`.
   */
  list(query: {
    cursor: Cursor | null
    start: ImportStart
    limit: number
  }): Promise<SourcePage<Cursor>>
  /** `null` if the shop says that it is not an order now: deleted, a draft, or in mid-edit. */
  read(id: string): Promise<SourceOrder | null>
}

export interface SourcePage<Cursor = unknown> {
  orders: SourceEntry[]
  /** Where the next page starts or, once `done`, the next pass. */
  cursor: Cursor
  done: boolean
  /** The cursor in words: "after id 80". */
  position?: string
  /** How many orders the pass has yet to list, if the shop says. */
  remaining?: number
}

export interface SourceEntry {
  id: string
  /** As its customer knows it. */
  number: string
  created_at: string
  /** Differs whenever the order does. It is stored, so make it a digest. */
  version: string
}

export interface SourceOrder extends SourceEntry {
  url?: string
  updated_at: string
  status: StoreValue
  /** What the status means unless the merchant has mapped it; `null` if that is not known. */
  stage: SourceStage | null
  paid_at: string | null
  completed_at: string | null
  email: string | null
  billing_address: Address | null
  shipping_address: Address | null
  currency_code: string
  /** Whether the customer saw prices with tax. */
  tax_included: boolean
  lines: SourceLine[]
  coupon_codes: string[]
  /** As charged: refunds do not lower these. */
  total: string
  tax_total: string
  payment_method: StoreValue | null
  transaction_id: string | null
  refunds: SourceRefund[]
}

export interface SourceLine {
  /** A fee has no product, and may be negative. */
  kind: "item" | "shipping" | "fee"
  title: string
  /** The options that the customer chose, in words. */
  subtitle?: string
  /** An item's SKU, or the shipping method. */
  product: SourceProduct | null
  quantity: number
  /** For the whole quantity and without tax: before discounts, and after. */
  subtotal: string
  total: string
  /** `rate` is a percentage. */
  taxes: { code: string; rate: string | null; amount: string }[]
}

export interface SourceProduct extends StoreValue {
  /** Which form of the product it is, where several may share its SKU. It can be mapped by itself. */
  variation?: StoreValue
  /** The key stands in for an SKU, which the shop may have lost by deleting the product. */
  no_sku?: boolean
}

export interface SourceRefund {
  id: string
  /** Above zero. */
  amount: string
  created_at: string
  note: string | null
  /** The goods that it is for, if it names any. Quantities are above zero. */
  items?: { title: string; quantity: number }[]
}
