import type { Quantities, StoreLine, StoreOrder } from "../../medusa/types"
import { type Bill, type UnroundedBill, booked, exactly, roundBill } from "./bill"
import { allowancesOf, cashOf, keptAt, netCash } from "./cash"
import { clamp, Currency, type Decimal, decimal, sum } from "./money"
import { type Part, partOf, spread, taxGroup, valueOf } from "./parts"
import { linesOf } from "./sale"

interface Books {
  order: StoreOrder
  currency: Currency
  bills: Bill[]
}

/**
 * The invoices and credit notes that the order calls for beyond those already `booked`, which never
 * change. Each takes the id of the event behind it, so planning twice plans nothing new.
 */
export function planBills(order: StoreOrder, already: Bill[]): Bill[] {
  const books = { order, currency: new Currency(order.currency_code), bills: [...already] }
  for (const step of [shipments, corrections, credits, settlement]) {
    for (const due of step(books)) books.bills.push(roundBill(books.currency, due, books.bills))
  }
  return books.bills.slice(already.length)
}

/** What the plan depends on, besides the order's lines. */
export function billingFacts(order: StoreOrder): unknown {
  if (order.status !== "canceled" && !linesOf(order).some((line) => billable(order, line)))
    return null
  return [
    linesOf(order).map((line) => [billable(order, line), line.returning, line.returned]),
    [...order.receipts, ...order.movements].map(({ id }) => id),
  ]
}

function shipped(order: StoreOrder): { id: string; created_at: string; quantities: Quantities }[] {
  return order.fulfillments.flatMap(({ id, origin, canceled_at, quantities, ...times }) => {
    // Goods that are picked up, and digital ones, are delivered without being shipped.
    const created_at = origin?.shipped_at ?? times.shipped_at ?? times.delivered_at
    return created_at && !canceled_at ? [{ id, created_at, quantities }] : []
  })
}

/** How much of the line the customer has had. Shipping is earned with the first goods. */
function billable(order: StoreOrder, line: StoreLine): number {
  if (order.status === "canceled") return 0
  if (line.kind === "shipping") {
    return Number(linesOf(order).some((other) => other.kind === "item" && billable(order, other)))
  }
  if (!line.requires_shipping && ["completed", "archived"].includes(order.status))
    return line.quantity
  const quantity = sum(shipped(order).map(({ quantities }) => quantities[line.id] ?? 0))
  return Math.min(line.quantity, quantity.toNumber())
}

function fullyBilled(order: StoreOrder): boolean {
  return (
    order.status === "canceled" ||
    linesOf(order).every((line) => billable(order, line) === line.quantity)
  )
}

function quantityOn(bills: Bill[], line: StoreLine): number {
  const parts = bills.flatMap(({ parts }) =>
    parts.filter(({ id, kind }) => id === line.id && kind === line.kind),
  )
  return sum(parts.map(({ quantity }) => quantity)).toNumber()
}

const isNew = ({ bills }: Books, id: string): boolean => !bills.some((bill) => bill.id === id)
const nextId = ({ order, bills }: Books): string => `${order.id}-${bills.length + 1}`

function* shipments(books: Books): Generator<UnroundedBill> {
  const { order, bills } = books
  for (const { id, created_at, quantities } of shipped(order)) {
    if (!isNew(books, id)) continue
    const invoices = bills.filter(({ entity }) => entity === "invoice")
    const reversals = bills.filter(
      ({ entity, reason }) => entity === "credit" && reason === "correction",
    )
    const parts = linesOf(order).flatMap((line) => {
      const open = billable(order, line) - quantityOn(invoices, line) + quantityOn(reversals, line)
      const quantity = line.kind === "shipping" ? open : Math.min(open, quantities[line.id] ?? 0)
      return quantity > 0 ? [partOf(line, quantity)] : []
    })
    yield { id, entity: "invoice", reason: "shipment", created_at, parts }
  }
}

function negated(part: Part): Part {
  const [gross, tax] = [part.gross, part.tax].map((amount) => decimal(amount).negated().toFixed())
  return { ...part, quantity: -part.quantity, gross, tax }
}

/** Whatever changed after invoicing: a price, a discount, a tax, shipping added or removed. */
function* corrections(books: Books): Generator<UnroundedBill> {
  const { order, currency, bills } = books
  const returns = bills.filter(({ reason }) => reason === "return")
  const signed = [
    ...linesOf(order).map((line) =>
      partOf(line, Math.max(0, billable(order, line) - quantityOn(returns, line))),
    ),
    ...bills.flatMap(({ entity, parts }) => (entity === "invoice" ? parts.map(negated) : parts)),
  ].filter(({ id }) => id !== null)

  const differences = [...Map.groupBy(signed, (part) => `${part.id} ${taxGroup(part)}`).values()]
    .map((parts): Part => {
      const { gross, tax } = valueOf(parts)
      const goods = parts.filter(({ kind }) => kind !== "adjustment")
      const quantity = sum(goods.map((part) => part.quantity)).toNumber()
      const difference = {
        ...(goods[0] ?? parts[0]),
        quantity,
        gross: gross.toFixed(),
        tax: tax.toFixed(),
      }
      if (gross.times(quantity).gt(0)) return difference
      return {
        ...difference,
        kind: "adjustment",
        product: null,
        quantity: gross.isNegative() ? -1 : 1,
      }
    })
    .filter(({ gross }) => !currency.round(gross).isZero())

  const common = { reason: "correction", created_at: order.updated_at } as const
  const added = differences.filter(({ quantity }) => quantity > 0)
  if (added.length) yield { ...common, id: nextId(books), entity: "invoice", parts: added }
  const removed = differences.filter(({ quantity }) => quantity < 0).map(negated)
  if (removed.length) yield { ...common, id: nextId(books), entity: "credit", parts: removed }
}

function* credits(books: Books): Generator<UnroundedBill> {
  const { order, currency, bills } = books
  const returns = order.receipts.map(({ id, created_at, quantities }) => {
    const lines = linesOf(order).filter((line) => quantities[line.id] > 0)
    const parts = lines.map((line) => partOf(line, quantities[line.id]))
    return { id, created_at, reason: "return" as const, parts }
  })
  const goodwill = allowancesOf(order).map(({ id, created_at, amount, basis }) => {
    return { id, created_at, reason: "goodwill" as const, parts: spread("Goodwill", amount, basis) }
  })

  for (const due of [...returns, ...goodwill].sort((a, b) =>
    a.created_at.localeCompare(b.created_at),
  )) {
    // One that the invoices so far do not cover waits for the next.
    const covered = currency.round(exactly(bills).gross.minus(valueOf(due.parts).gross)).gte(0)
    if (!isNew(books, due.id) || !bills.length || !(covered || fullyBilled(order))) continue
    yield { ...due, entity: "credit", created_at: latest([due, bills[0]]) }
  }
}

/** Once the store counts the order as settled, the books are brought to what the bank has. */
function* settlement(books: Books): Generator<UnroundedBill> {
  const { order, currency, bills } = books
  if (!fullyBilled(order) || linesOf(order).some(({ returning }) => returning > 0)) return
  const kept = order.status === "canceled" ? [] : keptAt(order)
  const isPaidUp = (allowed: { amount: Decimal | string }[]): boolean => {
    const due = valueOf(kept).gross.minus(sum(allowed.map(({ amount }) => amount)))
    const balance = clamp(due, 0, Infinity).minus(netCash(order.movements))
    return balance.abs().decimalPlaces(12).lte(currency.unit)
  }
  // To Medusa, a refund without a credit line is no goodwill: a later edit or return accounts for it.
  const creditLines = order.movements.filter(({ type }) => type === "credit_line")
  const isSettled = isPaidUp(allowancesOf(order)) || isPaidUp(creditLines)
  const cash = cashOf(order)
  const gap = netCash(cash).minus(booked(bills).gross)
  if (!isSettled || gap.isZero() || netCash(cash).lt(0)) return

  // More than rounding can explain follows such a refund, or a credit note cut to what was invoiced.
  const rounding = gap.abs().lte(currency.unit.times(bills.length + cash.length))
  yield {
    id: nextId(books),
    entity: gap.isPositive() ? "invoice" : "credit",
    reason: rounding ? "rounding" : "goodwill",
    created_at: latest([...bills, ...cash]),
    parts: rounding ? spread("Rounding", gap.abs(), []) : spread("Goodwill", gap.abs(), kept),
  }
}

function latest(events: { created_at: string }[]): string {
  return events.map(({ created_at }) => created_at).reduce((a, b) => (a > b ? a : b))
}
