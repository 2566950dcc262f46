import type { RemoteRecord } from "../contract"
import type { OrderDocument, OrderLine } from "../documents"
import { refusal } from "../refusal"
import type { NetSuiteApi, Values } from "./api"
import { cents, currencyFor, type Currency } from "./currency"
import { discounted, itemOf, priced, withTax, type Entry } from "./pricing"
import {
  discountUnder,
  pairLines,
  taken,
  taxLineOf,
  type HeldLine,
  type SalesOrder,
} from "./sales-order"

export function orderCurrency(api: NetSuiteApi, document: OrderDocument): Promise<Currency> {
  return currencyFor(
    api,
    document,
    document.lines.flatMap(({ net_total, tax_total }) => [net_total, tax_total]),
  )
}

export async function newLines(
  api: NetSuiteApi,
  document: OrderDocument,
  currency: Currency,
): Promise<Values> {
  const entries = await Promise.all(document.lines.map((line) => newEntries(api, line, currency)))
  return (await withTax(api, entries.flat(), document.tax_total)).body
}

/** Edits the lines that NetSuite has by their keys, so that a repeat doubles none. */
export async function updateLines(
  api: NetSuiteApi,
  order: SalesOrder,
  remote: RemoteRecord | null,
  document: OrderDocument,
): Promise<void> {
  const currency = await orderCurrency(api, document)
  const pairs = await pairLines(api, order, remote, document.lines)
  const paired = new Set(pairs.values())
  const ours = new Set(Object.values(remote?.lines ?? {}))
  const removed = order.item.items.filter(
    (held) => ours.has(String(held.line)) && !paired.has(held),
  )
  for (const held of removed) assertCanBe(order, held, 0)

  const wanted = await Promise.all(
    document.lines.map((line) => {
      const held = pairs.get(line.id)
      return held ? editedEntries(order, held, line, currency) : newEntries(api, line, currency)
    }),
  )
  const taxLine = taxLineOf(api, order)
  const byKey = new Map(wanted.flat().map((entry) => [entry.values.line, entry]))
  const gone = new Set([taxLine, ...removed, ...removed.map((held) => discountUnder(order, held))])
  // What a person added in NetSuite is named too, so that it stays.
  const entries = [
    ...order.item.items
      .filter((held) => !gone.has(held))
      .map(({ line }) => byKey.get(line) ?? { values: { line } }),
    ...wanted.flat().filter(({ values }) => !values.line),
  ]
  const { body, replace } = await withTax(
    api,
    entries,
    document.tax_total,
    taxLine && { line: taxLine.line },
  )
  await api.update("salesOrder", order.id, body, removed.length ? ["item", ...replace] : replace)
}

async function newEntries(api: NetSuiteApi, line: OrderLine, currency: Currency): Promise<Entry[]> {
  const { discount_item } = api.config
  const discount = discount_item ? netDiscount(line, currency) : 0
  const values = {
    item: await itemOf(api, line),
    description: line.title,
    ...priced(line.quantity, cents(line.net_total) + discount),
  }
  const under = discount
    ? [{ values: { item: { id: discount_item }, ...discounted(discount) } }]
    : []
  return [{ values, taxed: line }, ...under]
}

/** No line can be put between two others, so a discount that comes later goes into the price. */
function editedEntries(
  order: SalesOrder,
  held: HeldLine,
  line: OrderLine,
  currency: Currency,
): Entry[] {
  assertCanBe(order, held, line.quantity)
  const under = discountUnder(order, held)
  const discount = under ? netDiscount(line, currency) : 0
  const { line: key, taxDetailsReference } = held
  const values = {
    line: key,
    taxDetailsReference,
    ...priced(line.quantity, cents(line.net_total) + discount),
  }
  return [
    { values, taxed: line },
    ...(under ? [{ values: { line: under.line, ...discounted(discount) } }] : []),
  ]
}

/** It is added to the line and taken off again below, so its rounding cannot change a total. */
function netDiscount({ discount, tax_included, taxes }: OrderLine, { digits }: Currency): number {
  const percent = tax_included ? taxes.reduce((sum, { rate }) => sum + Number(rate), 100) : 100
  return cents(((Number(discount) * 100) / percent).toFixed(digits))
}

function assertCanBe(order: SalesOrder, held: HeldLine, quantity: number): void {
  if (quantity >= Math.max(taken(held), held.quantityBilled ?? 0)) return
  const remedy =
    "In NetSuite, take the goods off their fulfillment or invoice and retry; or book a return there, and set this to done."
  throw refusal(
    order.tranId,
    "an edit removes what NetSuite has picked, shipped or invoiced",
    remedy,
  )
}
