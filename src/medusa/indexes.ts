import type { Sql } from "../modules/sync/types"
import { SOURCES } from "./read/changes"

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
