import type { StoreValue } from "../../connectors/documents"
import type { Sql } from "../../modules/sync/types"

// Query cannot give distinct values, or join two modules' SKUs, without loading every row.

const QUERIES = {
  sku: `select trim(sku) as key, trim(sku) as label from product_variant where sku <> '' and deleted_at is null
    union select trim(sku), trim(sku) from inventory_item where sku <> '' and deleted_at is null`,
  location: "select id as key, name as label from stock_location where deleted_at is null",
  shipping_method: "select id as key, name as label from shipping_option where deleted_at is null",
  payment_method: "select id as key, id as label from payment_provider where is_enabled",
}

/** The values whose label holds `text`, which is in lower case. */
export function searchValues(
  db: Sql,
  kind: keyof typeof QUERIES,
  text: string,
  limit: number,
): Promise<StoreValue[]> {
  return db.query(
    `select * from (${QUERIES[kind]}) value where strpos(lower(label), ?) > 0 order by label limit ?`,
    [text, limit],
  )
}

export function readTaxRates(db: Sql): Promise<{ code: string | null; rate: number | null }[]> {
  return db.query("select distinct code, rate from tax_rate where deleted_at is null order by code")
}
