import type { RemoteRecord } from "./contract"

export const LISTED_ENTITIES = ["order", "payment", "refund"] as const
export type ListedEntity = (typeof LISTED_ENTITIES)[number]

export interface ListedOrder {
  id: string
  reference: string
  /** `null` if the ledger knows of no counterpart. */
  remote: Pick<RemoteRecord, "id" | "number"> | null
}

export interface ListingQuery {
  entity: ListedEntity
  /** Remote ids, up to 1,000. These records are wanted whatever their date or reference. */
  ids: string[]
  /**
   * Up to 100 of the store's. Records that name one of them are wanted too, unless before `since`.
   * A remote with `holdings` is asked for payments and refunds by id alone.
   */
  orders: ListedOrder[]
  /** A day: "2026-02-28". */
  since: string
}

export interface ListedRecord extends Pick<RemoteRecord, "id" | "number" | "url"> {
  /** Never negative, for a refund either. */
  total: string
  currency_code: string
  /** `closed` is for a remote that cannot tell a cancelled order from one that is done with. */
  state: "booked" | "draft" | "canceled" | "closed"
  /** The `id` of the one of the query's orders that it names, if any. */
  order_id: string | null
}

/** What the remote holds now, each record once. One that it no longer has is left out. */
export type Listing = (query: ListingQuery) => Promise<ListedRecord[]>

/** The texts under which a remote may keep an order's reference. */
export function spellingsOf({ id, reference }: Pick<ListedOrder, "id" | "reference">): string[] {
  return [reference, `#${reference}`, id]
}

/** The store's order ids, by each spelling. */
export function byReference(orders: ListedOrder[]): Map<string, string> {
  return new Map(
    orders.flatMap((order) => spellingsOf(order).map((text) => [text, order.id] as const)),
  )
}
