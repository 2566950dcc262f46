import { isDeepStrictEqual } from "node:util"
import { sum, type Account, type Books } from "./books"
import type { StoreOrder } from "./store-orders"

export const KINDS = ["lost", "doubled", "wrong"] as const

export interface Finding {
  kind: (typeof KINDS)[number]
  reference: string
  detail: string
}

/** At most one finding for each of the `orders` that a remote should have, and for each other one. */
export function compare(orders: StoreOrder[], books: Books): Finding[] {
  const known = new Set(orders.map(({ reference }) => reference))
  const strays = [...books.accounts.keys()].filter((reference) => !known.has(reference))
  return [
    ...orders.flatMap((order) => {
      const finding = judge(order, books.accounts.get(order.reference), books.invoices)
      return finding ? [{ reference: order.reference, ...finding }] : []
    }),
    ...strays.map((reference): Finding => ({
      kind: "wrong",
      reference,
      detail: "the store has no such order for this remote",
    })),
  ]
}

function judge(
  order: StoreOrder,
  account: Account | undefined,
  invoices: boolean,
): Omit<Finding, "reference"> | undefined {
  if (!account?.sales.length) {
    return order.checked_out ? { kind: "lost", detail: "the remote has no such order" } : undefined
  }
  const { sales, payments, refunds, drafts } = account
  if (
    sales.length > 1 ||
    payments.length > order.payments.length ||
    refunds.length > order.refunds.length
  ) {
    const detail = `${sales.length} orders, ${payments.length} payments, ${refunds.length} refunds`
    return { kind: "doubled", detail }
  }
  if (account.unreleased && order.authorized) {
    return { kind: "wrong", detail: "its payment is authorized, but it is kept from the warehouse" }
  }

  // Only orders that are paid up are shipped, so their bills must come to what the store kept.
  const kept = Object.keys(order.shipped).length ? sum(order.payments) - sum(order.refunds) : 0
  const pairs = {
    sale: [sales[0], order.sale],
    payments: [payments.toSorted(), order.payments.toSorted()],
    refunds: [refunds.toSorted(), order.refunds.toSorted()],
    drafts: [drafts, []],
    ...(invoices && { shipped: [account.shipped, order.shipped], billed: [account.billed, kept] }),
  }
  const detail = Object.entries(pairs)
    .filter(([, [found, wanted]]) => !isDeepStrictEqual(found, wanted))
    .map(([name, pair]) => `${name} ${pair.map((value) => JSON.stringify(value)).join(", not ")}`)
    .join("; ")
  return detail ? { kind: "wrong", detail } : undefined
}
