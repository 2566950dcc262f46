import type { Finding, Period, ReconciledEntity, Tally, Total } from "../../types/reports"
import { Currency, decimal } from "../books/money"
import { isIn } from "../reports/period"
import { isBill } from "./entries"
import { type Held, isCanceledThere, type Pair, type PairedOrder } from "./pair"

const ROW_ORDER: ReconciledEntity[] = ["order", "payment", "refund", "invoice", "credit"]

/** What stands for the entry in the remote's books. */
function bookedFor(pair: Pair): Held[] {
  const { held, substitute, parts = [] } = pair
  const own = substitute ?? (isCanceledThere(pair) ? undefined : held)
  return [...(own ? [own] : []), ...parts].filter(({ state }) => state !== "draft")
}

/** Counts and sums by currency, of what is not cancelled. */
export class Totals {
  private readonly rows: Total[]

  constructor(earlier: Total[]) {
    this.rows = structuredClone(earlier)
  }

  /** `findings` are the order's, and name the records that the remote has too many. */
  addOrder(period: Period, { order, pairs, extras }: PairedOrder, findings: Finding[]): void {
    const { currency_code } = order
    for (const pair of pairs.filter(({ entry }) => isIn(period, entry))) {
      const { entity, amount: total, tax: tax_total, canceled } = pair.entry
      if (!canceled) this.add("store", entity, { currency_code, total, tax_total })
      for (const held of bookedFor(pair)) this.add("remote", entity, held)
    }
    for (const { entity, held } of extras) {
      if (findings.some((one) => one.entity === entity && one.remote?.id === held.id))
        this.add("remote", entity, held)
    }
  }

  list(): { totals: Total[]; bill_totals: Total[] } {
    const rank = ({ entity }: Total): number => ROW_ORDER.indexOf(entity)
    const rows = this.rows.toSorted(
      (a, b) => a.currency_code.localeCompare(b.currency_code) || rank(a) - rank(b),
    )
    return {
      totals: rows.filter(({ entity }) => !isBill(entity)),
      bill_totals: rows.filter(({ entity }) => isBill(entity)),
    }
  }

  private add(
    side: "store" | "remote",
    entity: ReconciledEntity,
    { currency_code: code, total, tax_total }: Pick<Held, "currency_code" | "total" | "tax_total">,
  ): void {
    const currency_code = code.toLowerCase()
    const currency = new Currency(code)
    let row = this.rows.find((one) => one.entity === entity && one.currency_code === currency_code)
    if (!row) {
      const zero = currency.format(0)
      const none: Tally = { count: 0, amount: zero, ...(isBill(entity) && { tax: zero }) }
      row = { entity, currency_code, store: none, remote: none }
      this.rows.push(row)
    }
    const plus = (earlier: string, more = "0"): string => {
      const sum = decimal(earlier).plus(more)
      return sum.toFixed(Math.max(currency.digits, sum.decimalPlaces() ?? 0))
    }
    const { count, amount, tax } = row[side]
    row[side] = {
      count: count + 1,
      amount: plus(amount, total),
      ...(tax && { tax: plus(tax, tax_total) }),
    }
  }
}
