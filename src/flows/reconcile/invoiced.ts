import type { StoreOrder } from "../../medusa/types"
import { Billed } from "../books/bill"
import { clamp, Currency, type Decimal, decimal, sum } from "../books/money"
import type { Value } from "../books/parts"
import { saleOf } from "../books/sale"
import type { Session } from "../connections/session"
import { type Entry, isBill } from "./entries"
import type { Books, Held, Pair, PairedOrder } from "./pair"

// An order's invoices less its credit notes, which must agree however staff have split them.

/** An order that we had begun to invoice before the setting changed is still compared. */
export function isInvoicedByRemote({ connection }: Session, { bills }: Books): boolean {
  const isOurInvoice = ({ entity, elsewhere }: Books["bills"][number]): boolean =>
    entity === "invoice" && !elsewhere
  return connection.billing !== "store" && !bills.some(isOurInvoice)
}

/** The worth of what the store has sold and not yet shipped. */
export function stillToBill(order: StoreOrder, { bills }: Books): Value {
  if (order.status === "canceled") return { gross: decimal(0), tax: decimal(0) }
  const { total, tax_total } = saleOf(order)
  const { gross, tax } = new Billed(bills).sale.booked
  return {
    gross: clamp(decimal(total).minus(gross), 0, Infinity),
    tax: clamp(decimal(tax_total).minus(tax), 0, Infinity),
  }
}

/** How far the remote's own rounding can take staff's bills from the store's: a cent for each unit. */
export function roundingRoom(order: StoreOrder, { holdings }: Books): Decimal {
  const units = [...holdings.invoices, ...holdings.credits]
    .filter(({ external_id }) => !external_id)
    .flatMap(({ lines }) => (lines.length ? lines.map(({ quantity }) => Math.abs(quantity)) : 1))
  return new Currency(order.currency_code).unit.times(sum(units))
}

export interface NetDifference {
  of: keyof Value
  store: string
  remote: string
  /** Staff's rounding explains it. */
  isRounding: boolean
}

function netOf(invoices: Value[], credits: Value[], of: keyof Value): Decimal {
  return sum(invoices.map((one) => one[of])).minus(sum(credits.map((one) => one[of])))
}

/** `listed` has the pairs and the remote's documents that have a line of their own, and are left out. */
export function netDifference(
  { order, pairs }: PairedOrder,
  books: Books,
  listed: { pairs: Pair[]; extras: Held[] },
): NetDifference | undefined {
  const bills = pairs.filter(({ entry }) => isBill(entry.entity))
  // A linked bill that is not on the order gives no tax, and is not among the holdings.
  const isOnOrder = ({ held }: Pair): boolean => !held || held.tax_total !== undefined
  const counted = bills.filter((pair) => !listed.pairs.includes(pair) && isOnOrder(pair))
  const leftOut = new Set(
    [...listed.pairs.map(({ held }) => held), ...listed.extras].map((held) => held?.id),
  )
  const inStore = (entity: Entry["entity"], among = counted): Value[] =>
    among
      .filter(({ entry }) => entry.entity === entity)
      .map(({ entry }) => ({ gross: decimal(entry.amount), tax: decimal(entry.tax ?? 0) }))
  const inRemote = (list: "invoices" | "credits"): Value[] =>
    books.holdings[list]
      .filter(({ id, draft }) => !draft && !leftOut.has(id))
      .map(({ total, tax_total }) => ({ gross: decimal(total), tax: decimal(tax_total) }))

  const currency = new Currency(order.currency_code)
  const room = roundingRoom(order, books)
  const hasStaffs = books.holdings.invoices.some(({ external_id }) => !external_id)
  // Staff may have booked a part of what was left to them, or invoiced goods that have not shipped.
  const leftToStaff = listed.pairs.filter(({ held }) => !held)
  const unbilled = hasStaffs ? [stillToBill(order, books)] : []

  const differences = (["gross", "tax"] as const).flatMap((of): NetDifference[] => {
    const store = netOf(inStore("invoice"), inStore("credit"), of)
    const remote = netOf(inRemote("invoices"), inRemote("credits"), of)
    const least = store.plus(netOf([], inStore("credit", leftToStaff), of))
    const most = store.plus(netOf([...unbilled, ...inStore("invoice", leftToStaff)], [], of))
    const gap = remote.minus(clamp(remote, least, most)).abs()
    const amounts = { store: currency.format(store), remote: currency.format(remote) }
    return gap.isZero() ? [] : [{ of, ...amounts, isRounding: gap.lte(room) }]
  })
  return differences.find(({ isRounding }) => !isRounding) ?? differences.at(0)
}
