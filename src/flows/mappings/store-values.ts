import type { Sql } from "../../modules/sync/types"
import type { MappingKind } from "../../connectors/contract"
import { STORE_STATUSES, type StoreValue } from "../../connectors/documents"
import { taxValue } from "../books/parts"
import { statusValue } from "../orders/document"

const QUERIES = {
  sku: `select trim(sku) as key, trim(sku) as label from product_variant where sku <> '' and deleted_at is null
    union select trim(sku), trim(sku) from inventory_item where sku <> '' and deleted_at is null`,
  location: "select id as key, name as label from stock_location where deleted_at is null",
  shipping_method: "select id as key, name as label from shipping_option where deleted_at is null",
  payment_method: "select id as key, id as label from payment_provider where is_enabled",
}

/** What the store has of one kind, for a person to map. `text` narrows it by label. */
export async function readStoreValues(
  db: Sql,
  kind: MappingKind,
  text = "",
  limit = 1000,
): Promise<StoreValue[]> {
  const wanted = text.trim().toLowerCase()
  if (kind === "status" || kind === "tax") {
    const all = kind === "status" ? STORE_STATUSES.map(statusValue) : await readTaxes(db)
    return all.filter(({ label }) => label.toLowerCase().includes(wanted)).slice(0, limit)
  }
  const query = `select * from (${QUERIES[kind]}) value where strpos(lower(label), ?) > 0 order by label limit ?`
  return db.query(query, [wanted, limit])
}

async function readTaxes(db: Sql): Promise<StoreValue[]> {
  const rates = await db.query<{ code: string | null; rate: number | null }>(
    "select distinct code, rate from tax_rate where deleted_at is null order by code",
  )
  return rates.flatMap(({ code, rate }) =>
    [false, true]
      .map((included) => taxValue(code ?? "", rate ?? 0, included))
      .map(({ key, label }) => ({ key, label })),
  )
}
