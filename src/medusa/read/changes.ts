import type { Sql } from "../../modules/sync/types"

/** A table of Medusa's, and how a row `t` of it leads to the entity that it is part of. */
export interface Source {
  table: string
  target: "order" | "customer" | "item"
  id: string
}

const orderOfCollection = (id: string): string =>
  `(select order_id from order_payment_collection where payment_collection_id = ${id} and deleted_at is null limit 1)`
const orderOfPayment = orderOfCollection(
  "(select payment_collection_id from payment where id = t.payment_id)",
)
const orderOfFulfillment = (id: string): string =>
  `(select order_id from order_fulfillment where fulfillment_id = ${id} and deleted_at is null limit 1)`

export const SOURCES = [
  { table: "order", target: "order", id: "t.id" },
  {
    table: "order_address",
    target: "order",
    id: `(select id from "order" where (shipping_address_id = t.id or billing_address_id = t.id) and deleted_at is null limit 1)`,
  },
  { table: "payment", target: "order", id: orderOfCollection("t.payment_collection_id") },
  { table: "capture", target: "order", id: orderOfPayment },
  { table: "refund", target: "order", id: orderOfPayment },
  { table: "fulfillment", target: "order", id: orderOfFulfillment("t.id") },
  { table: "fulfillment_label", target: "order", id: orderOfFulfillment("t.fulfillment_id") },
  { table: "customer", target: "customer", id: "t.id" },
  { table: "customer_address", target: "customer", id: "t.customer_id" },
  { table: "inventory_item", target: "item", id: "t.id" },
  { table: "inventory_level", target: "item", id: "t.inventory_item_id" },
] as const satisfies Source[]
export type SourceTable = (typeof SOURCES)[number]["table"]

const PAGE_SIZE = 200

const distinct = (rows: { target: string | null }[]): string[] => [
  ...new Set(rows.flatMap(({ target }) => target ?? [])),
]

export async function targetsOf(
  db: Sql,
  { table, id }: Source,
  rowIds: readonly string[],
): Promise<string[]> {
  if (id === "t.id") return [...new Set(rowIds)]
  return distinct(
    await db.query(`select ${id} as target from "${table}" t where t.id = any(?)`, [rowIds]),
  )
}

/** The entities whose rows changed at or after `since`, a page at a time and oldest first. */
export async function* changedSince(
  db: Sql,
  { table, id }: Source,
  since: Date,
): AsyncGenerator<{ ids: string[]; until: Date }> {
  // As text, since a Date would drop the microseconds and so repeat rows.
  let after = [since.toISOString(), ""]
  for (;;) {
    const rows = await db.query<{
      id: string
      updated_at: Date
      stamp: string
      target: string | null
    }>(
      `select t.id, t.updated_at, t.updated_at::text as stamp, ${id} as target from "${table}" t
      where (t.updated_at, t.id) > (?::timestamptz, ?) order by t.updated_at, t.id limit ${PAGE_SIZE}`,
      after,
    )
    const last = rows.at(-1)
    if (last) yield { ids: distinct(rows), until: last.updated_at }
    if (!last || rows.length < PAGE_SIZE) return
    after = [last.stamp, last.id]
  }
}

const INDEXES = [
  ...SOURCES.map(({ table }) => [`queue_hub_sweep_${table}`, `"${table}" (updated_at, id)`]),
  ["queue_hub_order_created", `"order" (created_at, id)`],
  ["queue_hub_customer_email", "customer (lower(email))"],
]

/** PostgreSQL's codes for a deadlock and for a name that was taken meanwhile. */
const RIVAL_BUILD = ["40P01", "23505", "42P07"]

/** Built here, concurrently, rather than in a migration, which would lock a live store's tables. */
export async function ensureIndexes(db: Sql): Promise<void> {
  const rows = await db.query<{ relname: string; fine: boolean }>(
    `select relname, indisvalid or indexrelid in (select index_relid from pg_stat_progress_create_index) as fine
    from pg_index join pg_class on pg_class.oid = indexrelid
    where relname = any(?) and pg_table_is_visible(indexrelid)`,
    [INDEXES.map(([name]) => name)],
  )
  for (const [name, columns] of INDEXES) {
    const found = rows.find(({ relname }) => relname === name)
    if (found?.fine) continue
    try {
      // A build that was cut short leaves an invalid index behind.
      if (found) await db.query(`drop index concurrently if exists ${name}`)
      await db.query(`create index concurrently if not exists ${name} on ${columns}`)
    } catch (error) {
      // Another sweep is building them too, and goes on.
      if (RIVAL_BUILD.includes(Object(error).code)) return
      throw error
    }
  }
}
