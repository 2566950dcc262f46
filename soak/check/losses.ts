import type { Account, Books } from "./books"
import type { Finding } from "./compare"
import type { StoreOrder } from "./store-orders"

/** An order, or money of an order, that a restore took from the store. */
export type Loss =
  | { entity: "order"; reference: string }
  | { entity: "payment" | "refund"; reference: string; amount: number; draft?: boolean }

export interface Losses {
  /** From reading the store before and after the restore. */
  real: Loss[]
  /** By the report that going live made for one ERP. */
  named: Loss[]
}

function contentsOf({ reference, payments, refunds }: StoreOrder): Loss[] {
  return [
    { entity: "order", reference },
    ...payments.map((amount): Loss => ({ entity: "payment", reference, amount })),
    ...refunds.map((amount): Loss => ({ entity: "refund", reference, amount })),
  ]
}

const describe = (loss: Loss): string =>
  loss.entity === "order" ? "the order" : `a ${loss.entity} of ${loss.amount} cents`

/** Each of the `others` takes away one loss that is like it. */
function without(losses: Loss[], others: Loss[]): Loss[] {
  const keyOf = (loss: Loss): string => `${loss.reference} ${describe(loss)}`
  const keys = others.map(keyOf)
  return losses.filter((loss) => {
    const place = keys.indexOf(keyOf(loss))
    if (place >= 0) keys.splice(place, 1)
    return place < 0
  })
}

export function lossesBetween(before: StoreOrder[], restored: StoreOrder[]): Loss[] {
  return without(before.flatMap(contentsOf), restored.flatMap(contentsOf))
}

/** Says whether the account had it, and in the state that the report gives. */
function takeOut(account: Account, loss: Loss): boolean {
  if (loss.entity === "order") return Boolean(account.sales.shift())
  const { entity, amount, draft } = loss
  const posted = account[`${entity}s`]
  const place = draft
    ? account.drafts.findIndex((one) => one.entity === entity && one.amount === amount)
    : posted.indexOf(amount)
  return place >= 0 && (draft ? account.drafts : posted).splice(place, 1).length > 0
}

/**
 * Takes out of `books` what the report names, as a merchant who settles it would, so that whatever
 * it leaves out remains to be found. Gives a finding for each line of the report that is untrue.
 */
export function settleLosses(books: Books, orders: StoreOrder[], losses: Losses): Finding[] {
  const untrue = without(losses.named, losses.real)
  const inStore = new Set(orders.map(({ reference }) => reference))
  for (const loss of without(losses.named, untrue)) {
    if (!takeOut(books.of(loss.reference), loss)) untrue.push(loss)
  }
  for (const { entity, reference } of losses.real) {
    if (entity !== "order" || inStore.has(reference)) continue
    const { sales, payments, refunds, drafts } = books.of(reference)
    // The report leaves out an order that is cancelled, since nothing is left to do about it.
    const isSettled = sales.length < 2 && sales.every(({ canceled }) => canceled)
    const hasMoney =
      payments.length || refunds.length || drafts.some((draft) => draft.entity !== "bill")
    if (isSettled && !hasMoney) books.accounts.delete(reference)
  }
  return untrue.map((loss) => ({
    kind: "wrong",
    reference: loss.reference,
    detail: `the report names ${describe(loss)}, which the store has not lost or the remote lacks`,
  }))
}
