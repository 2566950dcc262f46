import type { StoreMovement, StoreOrder } from "../../medusa/types"
import { clamp, Currency, type Decimal, decimal, sum } from "./money"
import { type Part, partOf, valueOf } from "./parts"
import { linesOf } from "./sale"

/**
 * Captures and refunds as the bank sees them: each is rounded by itself, except that a payment's
 * captures never exceed it, nor its refunds its captures. What rounds to nothing is left out.
 */
export function cashOf(order: StoreOrder): StoreMovement[] {
  const currency = new Currency(order.currency_code)
  const cash: StoreMovement[] = []
  for (const movement of order.movements.filter(({ type }) => type !== "credit_line")) {
    const { type, payment } = movement
    let amount = currency.round(movement.amount)
    if (payment) {
      const earlier = cash.filter((other) => other.payment?.id === payment.id)
      const captured = totalOf(earlier, "capture")
      const room =
        type === "capture"
          ? currency.round(payment.amount).minus(captured)
          : captured.minus(totalOf(earlier, "refund"))
      // Only rounding is trimmed: a larger excess is money that really moved.
      if (amount.minus(room).lte(currency.unit.times(order.movements.length)))
        amount = clamp(amount, 0, room)
    }
    if (amount.gt(0)) cash.push({ ...movement, amount: currency.format(amount) })
  }
  return cash
}

function totalOf(movements: StoreMovement[], type: StoreMovement["type"]): Decimal {
  return sum(movements.filter((movement) => movement.type === type).map(({ amount }) => amount))
}

export function netCash(movements: StoreMovement[]): Decimal {
  return totalOf(movements, "capture").minus(totalOf(movements, "refund"))
}

/** The goods and shipping that the customer meant to keep, at a version of the order. */
export function keptAt(order: StoreOrder, version = order.version): Part[] {
  return linesOf(order, version).map((line) =>
    partOf(line, line.quantity - line.returned - line.returning),
  )
}

/** A lowering of the price that takes no goods back. */
export interface Allowance {
  id: string
  created_at: string
  amount: Decimal
  /** What it is taxed as. */
  basis: Part[]
}

/**
 * Goodwill is the part of a refund that was not owed when it was made. Medusa notes it in a credit
 * line on only one of its refund paths, so it is worked out again here from the order as it then
 * was. A credit line counts only for what no refund has already accounted for.
 */
export function allowancesOf(order: StoreOrder): Allowance[] {
  if (order.status === "canceled") return []
  const allowances: Allowance[] = []
  let withoutCreditLine = decimal(0)

  for (const [index, { id, type, created_at, version, ...movement }] of order.movements.entries()) {
    if (version === null) continue
    const basis = keptAt(order, version)
    const due = valueOf(basis).gross.minus(sum(allowances.map(({ amount }) => amount)))
    const owed = netCash(order.movements.slice(0, index)).minus(due)
    const whole = decimal(movement.amount)
    const explained = clamp(type === "refund" ? owed : withoutCreditLine, 0, whole)
    const amount = whole.minus(explained)
    withoutCreditLine =
      type === "refund" ? withoutCreditLine.plus(amount) : withoutCreditLine.minus(explained)
    if (amount.gt(0)) allowances.push({ id, created_at, amount, basis })
  }
  return allowances
}
