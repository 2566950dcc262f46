import type { HeldLine, HeldProduct } from "../../connectors/holdings"
import { findVariantsBySku } from "../../medusa/read/lookups"
import type { StoreLine, StoreOrder } from "../../medusa/types"
import { editOrder } from "../../medusa/write/order-edit"
import { isRefusal } from "../../modules/queue"
import type { Choice, Comparison } from "../../modules/sync/ledger"
import { owedToCustomer } from "../books/cash"
import { type Amount, Currency, decimal, sum } from "../books/money"
import { partOf } from "../books/parts"
import { linesOf, saleOf } from "../books/sale"
import { problem } from "../common/problem"
import { quantityIn, standingFulfillments } from "../orders/progress"
import { findStaffEdits, type LineEdit, type StaffEdits } from "../orders/staff-edits"
import type { Attempt } from "../records/attempt"
import { dispatch } from "../records/dispatch"
import { ask, inMoney, numberOf } from "../records/questions"
import { type Finder, following, type View } from "./view"

type Edit = Parameters<typeof editOrder>[2]

export const findEdits: Finder<StaffEdits> = async (session, view) => {
  const edits = await findStaffEdits(session, view, view.holdings.order)
  return edits ? [edits] : []
}

const labelOf = ({ sku, name }: HeldProduct): string => (sku ? `${sku} (${name})` : name)

function compare({ order, holdings }: View, { lines }: StaffEdits): Comparison {
  const { currency_code } = order
  const currency = new Currency(currency_code)
  const money = (amount: Amount): string => inMoney(amount, currency_code)
  const rows = lines.map(({ line, held, isOtherProduct }) => ({
    label: line ? `${line.product.label} (${line.title})` : held ? labelOf(held.product) : "",
    store: line ? `${line.quantity} for ${money(line.total)}` : null,
    remote: held?.quantity
      ? `${held.quantity}${isOtherProduct ? ` of ${labelOf(held.product)}` : ""} for ${money(held.total)}`
      : null,
  }))
  const { total } = saleOf(order)
  const change = lines.length
    ? sum(lines.map(({ line, held }) => decimal(held?.total ?? 0).minus(line?.total ?? 0)))
    : decimal(holdings.order.total).minus(total)
  // A remote may leave goods in its total that staff have given up on. If not, its own rounding is shown.
  const isItsTotal = change
    .plus(total)
    .minus(holdings.order.total)
    .abs()
    .lte(currency.unit.times(lines.length))
  const totals = {
    label: "Total",
    store: money(total),
    remote: money(isItsTotal ? holdings.order.total : change.plus(total)),
    url: holdings.order.url,
  }
  const owed = currency.round(owedToCustomer(order).minus(change))
  const consequence = owed.gt(0)
    ? `With this change the customer is owed ${money(owed)}.`
    : owed.lt(0)
      ? `With this change the customer has ${money(owed.negated())} left to pay.`
      : "With this change nothing is owed either way."
  return { rows: [...rows, totals], consequence }
}

/** The list price at which the line comes to the remote's net amount, if that is not the present one. */
function newPriceOf(line: StoreLine, held: HeldLine, currency: Currency): string | undefined {
  const { gross, tax } = partOf(line, held.quantity)
  const gap = decimal(held.net_total).minus(decimal(gross).minus(tax))
  if (gap.abs().lte(currency.unit)) return undefined
  const factor = line.tax_included
    ? sum(line.taxes.map(({ rate }) => rate))
        .shiftedBy(-2)
        .plus(1)
    : 1
  return gap.div(held.quantity).times(factor).plus(line.unit_price).toFixed()
}

/** The store's variant for each of the remote's products: by the merchant's mapping, else by its SKU. */
async function variantsFor(
  { sync, connection }: Attempt,
  products: HeldProduct[],
): Promise<(string | undefined)[]> {
  if (!products.length) return []
  const remote_id = products.map(({ id }) => id)
  const mappings = await sync.listQueueHubMappings({
    connection_id: connection.id,
    kind: "sku",
    remote_id,
  })
  const skus = products.map(
    ({ id, sku }) => mappings.find((one) => one.remote_id === id)?.key ?? sku ?? "",
  )
  const variants = await findVariantsBySku(sync.db, skus)
  return skus.map((sku) => variants.find((variant) => variant.sku === sku)?.variant_id)
}

/** The same edit in the store's terms, or why the store cannot make it. */
async function editFor(
  attempt: Attempt,
  order: StoreOrder,
  edits: LineEdit[],
): Promise<Edit | string> {
  if (!edits.length) return "only its tax, shipping or discount differs"
  const currency = new Currency(order.currency_code)
  const changes: Edit["changes"] = []
  for (const { line: sold, held, isOtherProduct } of edits) {
    const line = linesOf(order).find(({ id }) => id === sold?.id)
    if (!line) continue
    const quantity = held && !isOtherProduct ? held.quantity : 0
    if (quantity < quantityIn(standingFulfillments(order), line))
      return `the store has fulfilled more of ${line.product.label}`
    changes.push({
      id: line.id,
      quantity,
      unit_price: held && quantity ? newPriceOf(line, held, currency) : undefined,
    })
  }
  const added = edits.flatMap(({ line, held, isOtherProduct }) =>
    held?.quantity && (!line || isOtherProduct) ? held : [],
  )
  const variants = await variantsFor(
    attempt,
    added.map(({ product }) => product),
  )
  const additions: Edit["additions"] = []
  for (const [index, { product, quantity, net_total }] of added.entries()) {
    const variant_id = variants[index]
    if (!variant_id) return `the store has no product for ${labelOf(product)}`
    const like = changes.find((change) => !change.quantity)?.id
    additions.push({
      variant_id,
      quantity,
      unit_price: decimal(net_total).div(quantity).toFixed(),
      like,
    })
  }
  return { changes, additions, note: `As changed in ${attempt.connection.name}` }
}

/** The order's own job does the writing, so that there is still only one writer of the remote's order. */
async function haveOrderRewritten(attempt: Attempt, { parent }: View): Promise<void> {
  const { counterpart } = attempt.sync.ledger
  const decision = { action: "restore" as const, candidate_ids: [] }
  await counterpart.amendNotes(parent.id, (notes) => ({ ...notes, decision }))
  await dispatch(attempt, [parent])
}

export const pullEdit = following(findEdits, async (attempt, view, found) => {
  const { record, sync, container } = attempt
  const { name } = attempt.connection
  const { order, parent, holdings } = view
  const decided = record.notes.decision?.action
  const edit = found && (await editFor(attempt, order, found.lines))
  if (decided === "apply" && typeof edit === "object") {
    // Noted first, so that after a crash the remote's order is still rewritten.
    await sync.ledger.counterpart.addNotes(record, { entered_in_store: true })
    await editOrder(container, order.id, edit).catch(async (error) => {
      if (isRefusal(error))
        await sync.ledger.counterpart.addNotes(record, { entered_in_store: false })
      throw error
    })
  }
  // After an edit in the store too, since its rounding then differs from the remote's by a cent or so.
  const isDone =
    (found && decided === "restore") || (record.notes.entered_in_store && typeof edit !== "string")
  if (isDone) await haveOrderRewritten(attempt, view)
  if (!found || isDone) {
    await sync.ledger.counterpart.acceptPull(record, { notes: {} })
    return {}
  }

  const hasShippedMore = found.lines.some(
    ({ line, held, isOtherProduct }) =>
      (held?.shipped ?? 0) > (line && !isOtherProduct ? line.quantity : 0),
  )
  const choices: Choice[] = [
    ...(typeof edit === "string" || parent.skipped_by ? [] : [{ action: "apply" } as const]),
    ...(hasShippedMore || parent.skipped_by ? [] : [{ action: "restore" } as const]),
  ]
  const comparison = compare(view, found)
  if (typeof edit === "string")
    comparison.consequence += ` It cannot be applied in the store, since ${edit}.`
  const changes = comparison.rows.map(
    ({ label, store, remote }) => `${label}: ${remote ?? "none"} there, ${store ?? "none"} here`,
  )
  const edited = problem(
    `Order #${order.reference} was changed in ${name} (${numberOf(holdings.order)}). ${comparison.consequence} ${changes.join("; ")}.`,
    {
      code: "edited_in_remote",
      cause: `the order was changed in ${name}`,
      remedy: `Apply the change in the store, and then refund or collect the difference there. Or restore the order in ${name}. Set to done leaves the two as they are.`,
    },
  )
  return ask(attempt, edited, { comparison, choices })
})
