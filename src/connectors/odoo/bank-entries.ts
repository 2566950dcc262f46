import type { RemoteRecord, TypedQuery } from "../contract"
import { fields, type Domain, type OdooApi } from "./api"
import { CURRENCY_FIELDS, money, sumOf, type Currency } from "./currency"
import { typedDomain } from "./queries"

// Money that staff match straight from a bank statement has a journal entry and no payment. Its
// record's id has a prefix, since entries and payments are numbered separately.
const PREFIX = "entry-"

export const BANK_ENTRIES: Domain = [
  ["move_type", "=", "entry"],
  ["origin_payment_id", "=", false],
  ["journal_id.type", "in", ["bank", "cash", "credit"]],
]

export function bankEntryId({ id }: Pick<RemoteRecord, "id">): number | undefined {
  return id.startsWith(PREFIX) ? Number(id.slice(PREFIX.length)) : undefined
}

export function bankEntryRecord(
  api: OdooApi,
  { id, name }: { id: number; name: string | false },
): Pick<RemoteRecord, "id" | "number" | "url"> {
  return { id: PREFIX + id, number: name || undefined, url: api.link("account.move", id) }
}

export async function findBankEntries(
  api: OdooApi,
  { text }: TypedQuery,
  direction: "inbound" | "outbound",
): Promise<RemoteRecord[]> {
  const entries = await api.search<{
    name: string | false
    state: string
    line_ids: { account_type: string; amount_currency: number; currency_id: Currency }[]
  }>(
    "account.move",
    [...typedDomain({ text: text.trim().replace(PREFIX, "") }), ...BANK_ENTRIES],
    fields("name", "state", {
      line_ids: fields("account_type", "amount_currency", { currency_id: CURRENCY_FIELDS }),
    }),
  )
  return entries.flatMap((entry) => {
    const lines = entry.line_ids.filter(({ account_type }) => account_type === "asset_receivable")
    const amount = sumOf(lines, (line) => line.amount_currency) * (direction === "inbound" ? -1 : 1)
    if (amount <= 0) return []
    const [{ currency_id }] = lines
    return {
      ...bankEntryRecord(api, entry),
      total: money(amount, currency_id),
      currency_code: currency_id.name.toLowerCase(),
      ...(entry.state !== "posted" && { inactive: true }),
    }
  })
}
