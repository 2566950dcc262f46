import type { RemoteRecord } from "../../connectors/contract"
import type { Connection } from "../../modules/sync/types"
import { Currency, decimal } from "../books/money"
import { problem } from "../common/problem"
import { type Attempt } from "./attempt"

export type Priced = Partial<Record<"total" | "amount" | "tax_total" | "currency_code", string>>

interface Difference {
  of: "currency" | "total" | "tax"
  message: string
}

/** The first way in which a remote record is not what the store has. */
export function differenceOf(
  { name }: Connection,
  document: Priced,
  remote: RemoteRecord,
): Difference | undefined {
  const { currency_code, total = document.amount, tax_total } = document
  if (!currency_code) return undefined
  const code = currency_code.toUpperCase()
  const theirs = `${name} has ${remote.number ?? remote.id}`
  const theirCode = remote.currency_code?.toUpperCase() ?? code
  if (theirCode !== code)
    return { of: "currency", message: `${theirs} in ${theirCode}, and the store in ${code}` }
  const currency = new Currency(code)
  for (const [of, ours, read] of [
    ["total", total, remote.total],
    ["tax", tax_total, remote.tax_total],
  ] as const) {
    if (ours === undefined || read === undefined || decimal(read).eq(ours)) continue
    const gap = decimal(read).minus(ours).abs()
    const difference = gap.toFixed(Math.max(currency.digits, gap.decimalPlaces() ?? 0))
    const message = `${theirs} with a ${of} of ${read} ${code}, and the store ${ours}: a difference of ${difference}`
    return { of, message }
  }
  return undefined
}

/** Throws if what was read back from the remote is not what the store has. */
export function verify({ connection }: Attempt, document: Priced, remote: RemoteRecord): void {
  const difference = differenceOf(connection, document, remote)
  if (!difference) return
  const { name } = connection
  const code = document.currency_code?.toUpperCase()
  throw problem(
    difference.message,
    difference.of === "currency"
      ? { cause: `currency ${code} was not kept`, remedy: `Set ${code} up in ${name}, then retry.` }
      : {
          cause: `the ${difference.of} differs from the store's`,
          remedy: `Look in ${name} for what changed it, such as a tax, a price rule or an edit by hand. Put that right, then retry.`,
        },
  )
}
