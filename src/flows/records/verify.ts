import type { RemoteRecord } from "../../connectors/contract"
import { Currency, decimal } from "../books/money"
import { problem } from "../common/problem"

export type Priced = Partial<Record<"total" | "amount" | "tax_total" | "currency_code", string>>

export interface Difference {
  of: "currency" | "total" | "tax"
  /** What the remote has, worded to follow the remote's name. */
  description: string
}

/** The first way in which a remote record is not what the store has. */
export function differenceOf(document: Priced, remote: RemoteRecord): Difference | undefined {
  const { currency_code, total = document.amount, tax_total } = document
  if (!currency_code) return undefined
  const code = currency_code.toUpperCase()
  const has = `has ${remote.number ?? "it"}`
  const theirCode = remote.currency_code?.toUpperCase() ?? code
  if (theirCode !== code)
    return { of: "currency", description: `${has} in ${theirCode}, and the store in ${code}` }
  const currency = new Currency(code)
  for (const [of, ours, theirs] of [
    ["total", total, remote.total],
    ["tax", tax_total, remote.tax_total],
  ] as const) {
    if (ours === undefined || theirs === undefined || decimal(theirs).eq(ours)) continue
    const gap = decimal(theirs).minus(ours).abs()
    const difference = gap.toFixed(Math.max(currency.digits, gap.decimalPlaces() ?? 0))
    const description = `${has} with a ${of} of ${theirs} ${code}, and the store ${ours}: a difference of ${difference}`
    return { of, description }
  }
  return undefined
}

/** Throws if what was read back from the remote is not what the store has. */
export function verify(remoteName: string, document: Priced, remote: RemoteRecord): void {
  const difference = differenceOf(document, remote)
  if (!difference) return
  const currency = document.currency_code?.toUpperCase()
  const advice =
    difference.of === "currency"
      ? {
          cause: `currency ${currency} was not kept`,
          remedy: `Set ${currency} up in ${remoteName}, then retry.`,
        }
      : {
          cause: `the ${difference.of} differs from the store's`,
          remedy: `Look in ${remoteName} for what changed it, such as a tax, a price rule or an edit by hand. Put that right, then retry.`,
        }
  throw problem(`${remoteName} ${difference.description}`, { code: "amount_differs", ...advice })
}
