import type { MappingKind } from "../../connectors/contract"
import { STORE_STATUSES, type StoreStatus, type StoreValue } from "../../connectors/documents"
import { readTaxRates, searchValues } from "../../medusa/read/values"
import type { Sql } from "../../modules/sync/types"
import { taxValue } from "../books/parts"

export function statusValue(status: StoreStatus): StoreValue {
  return { key: status, label: status.replace("_", " ") }
}

export function paymentMethodValue(provider: string): StoreValue {
  return { key: provider, label: provider }
}

/** What the store has of one kind, for a person to map. `text` narrows it by label. */
export async function readStoreValues(
  db: Sql,
  kind: MappingKind,
  text = "",
  limit = 1000,
): Promise<StoreValue[]> {
  const wanted = text.trim().toLowerCase()
  if (kind !== "status" && kind !== "tax") return searchValues(db, kind, wanted, limit)
  const all = kind === "status" ? STORE_STATUSES.map(statusValue) : await readTaxes(db)
  return all.filter(({ label }) => label.toLowerCase().includes(wanted)).slice(0, limit)
}

async function readTaxes(db: Sql): Promise<StoreValue[]> {
  return (await readTaxRates(db)).flatMap(({ code, rate }) =>
    [false, true]
      .map((included) => taxValue(code ?? "", rate ?? 0, included))
      .map(({ key, label }) => ({ key, label })),
  )
}
