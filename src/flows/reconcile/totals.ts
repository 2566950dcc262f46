import { LISTED_ENTITIES, type ListedEntity, type ListedRecord } from "../../connectors/listing"
import type { Finding, Period, Total } from "../../types/reports"
import { Currency, decimal } from "../books/money"
import { isIn } from "../reports/period"
import { isCanceledThere, type Pair, type PairedOrder } from "./pair"

/** What stands for the entry in the remote's books. */
function bookedFor(pair: Pair): ListedRecord | undefined {
  const { held, substitute } = pair
  return substitute ?? (held?.state === "draft" || isCanceledThere(pair) ? undefined : held)
}

/** Counts and sums by currency, of what is not cancelled. */
export class Totals {
  private readonly rows: Total[]

  constructor(earlier: Total[]) {
    this.rows = structuredClone(earlier)
  }

  /** `findings` are the order's, and name the records that the remote has too many. */
  addOrder(period: Period, { order, pairs, extras }: PairedOrder, findings: Finding[]): void {
    for (const pair of pairs.filter(({ entry }) => isIn(period, entry))) {
      const [{ entry }, held] = [pair, bookedFor(pair)]
      if (!entry.canceled) this.add("store", entry.entity, order.currency_code, entry.amount)
      if (held) this.add("remote", entry.entity, held.currency_code, held.total)
    }
    for (const { entity, held } of extras) {
      if (findings.some((one) => one.entity === entity && one.remote?.id === held.id))
        this.add("remote", entity, held.currency_code, held.total)
    }
  }

  list(): Total[] {
    const rank = ({ entity }: Total): number => LISTED_ENTITIES.indexOf(entity)
    return this.rows.toSorted(
      (a, b) => a.currency_code.localeCompare(b.currency_code) || rank(a) - rank(b),
    )
  }

  private add(side: "store" | "remote", entity: ListedEntity, code: string, amount: string): void {
    const currency_code = code.toLowerCase()
    const currency = new Currency(code)
    let row = this.rows.find((one) => one.entity === entity && one.currency_code === currency_code)
    if (!row) {
      const none = { count: 0, amount: currency.format(0) }
      row = { entity, currency_code, store: none, remote: none }
      this.rows.push(row)
    }
    const sum = decimal(row[side].amount).plus(amount)
    const digits = Math.max(currency.digits, sum.decimalPlaces() ?? 0)
    row[side] = { count: row[side].count + 1, amount: sum.toFixed(digits) }
  }
}
