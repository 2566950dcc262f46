import type { Holdings } from "../../connectors/holdings"
import type { ListedRecord } from "../../connectors/listing"
import type { ReconciledEntity } from "../../types/reports"
import { decimal } from "../books/money"
import type { PlannedBill } from "../orders/bills"
import type { LedgeredOrder } from "../records/entity"
import type { Entry } from "./entries"

// The store's records beside the remote's.

/** A record of the remote's. Only holdings give its time and its tax. */
export interface Held extends Omit<ListedRecord, "order_id"> {
  created_at?: string
  tax_total?: string
}

export interface Pair {
  entry: Entry
  held: Held | undefined
  /** What someone has entered in the remote in place of a record deleted or cancelled there. */
  substitute?: Held
  /**
   * Set if staff's documents stand for all or some of the entry, split or added up in another way.
   * One that stands for several entries is listed with the first.
   */
  parts?: Held[]
}

/** What belongs to the order in the remote and stands for none of its entries. */
export interface Extra {
  entity: ReconciledEntity
  held: Held
}

/** An order's entries, of any date, beside what the remote has for them. The order's own is first. */
export interface PairedOrder extends LedgeredOrder {
  pairs: Pair[]
  extras: Extra[]
  /** Set if the remote has the order, and can say what it holds for it. */
  books?: Books
}

export interface Books {
  holdings: Holdings
  bills: PlannedBill[]
}

export function isSameAmount(
  held: Pick<Held, "total" | "currency_code">,
  amount: string,
  currency_code: string,
): boolean {
  return decimal(held.total).eq(amount) && held.currency_code.toLowerCase() === currency_code
}

export function isLike(entry: Entry, held: Held, currency_code: string): boolean {
  return entry.entity === "order" || isSameAmount(held, entry.amount, currency_code)
}

/** An order that is closed before any goods have left is cancelled, rather than done with. */
export function isCanceledThere({ entry, held }: Pair): boolean {
  if (held?.state === "closed") return entry.canceled || !!entry.unshipped
  return held?.state === "canceled"
}

/** Gives each entry whose record is lost a like one from `spare`, which no entry has taken as its own. */
export function takeSubstitutes(pairs: Pair[], spare: Set<Held>, currency_code: string): void {
  for (const pair of pairs) {
    const { entry, held, parts } = pair
    const stands = held ? entry.canceled || !isCanceledThere(pair) : !!parts
    if (!entry.record?.remote || stands) continue
    pair.substitute = [...spare].find(
      (one) => one.state === "booked" && isLike(entry, one, currency_code),
    )
    if (pair.substitute) spare.delete(pair.substitute)
  }
}
