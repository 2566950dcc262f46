import type { Amounts, BillDocument, Line } from "../../connectors/documents"
import { clamp, type Currency, type Decimal, sum } from "./money"
import { type Part, roundParts, type Value, valueOf } from "./parts"

export interface UnroundedBill {
  id: string
  entity: "invoice" | "credit"
  reason: BillDocument["reason"]
  created_at: string
  parts: Part[]
}

/** An invoice or credit note, with the exact parts from which its lines were rounded. */
export interface Bill extends UnroundedBill, Amounts {
  lines: Line[]
}

function net(bills: Bill[], value: (bill: Bill) => Decimal | string): Decimal {
  const total = (entity: Bill["entity"]): Decimal =>
    sum(bills.filter((bill) => bill.entity === entity).map(value))
  return total("invoice").minus(total("credit"))
}

/** Invoices less credit notes, as booked. */
export function booked(bills: Bill[]): Value {
  return { gross: net(bills, (bill) => bill.total), tax: net(bills, (bill) => bill.tax_total) }
}

/** The same, before rounding. */
export function exactly(bills: Bill[]): Value {
  return {
    gross: net(bills, (bill) => valueOf(bill.parts).gross),
    tax: net(bills, (bill) => valueOf(bill.parts).tax),
  }
}

const billsTheSale = ({ reason }: UnroundedBill): boolean =>
  reason === "shipment" || reason === "correction"

/** Rounds a bill, given those before it. */
export function roundBill(currency: Currency, bill: UnroundedBill, earlier: Bill[]): Bill {
  const exact = valueOf(bill.parts)
  const sign = bill.entity === "invoice" ? 1 : -1
  // Bills of the sale are rounded as a running total, so that they end at the order's own. Any
  // other is rounded by itself, as the refund for it will be.
  const series = billsTheSale(bill) ? earlier.filter(billsTheSale) : []
  const [before, bookedBefore] = [exactly(series), booked(series)]
  const step = (field: keyof Value): Decimal =>
    currency
      .round(before[field].plus(exact[field].times(sign)))
      .minus(bookedBefore[field])
      .times(sign)

  let gross = exact.gross.isZero() ? exact.gross : clamp(step("gross"), 0, Infinity)
  let tax = step("tax")
  if (bill.entity === "credit") {
    const left = booked(earlier)
    gross = clamp(gross, 0, left.gross)
    const share = gross.lt(currency.round(exact.gross).minus(currency.unit))
    if (share) tax = currency.round(exact.tax.times(gross).div(exact.gross))
    // Neither the net nor the tax may exceed what is left of it.
    tax = clamp(tax, gross.minus(left.gross.minus(left.tax)), left.tax)
  }
  tax = exact.tax.isZero() ? exact.tax : clamp(tax, 0, gross)
  return { ...bill, ...roundParts(currency, bill.parts, { gross, tax }) }
}
