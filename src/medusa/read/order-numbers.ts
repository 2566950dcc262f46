import type { Sql } from "../../modules/sync/types"

/** The ids of the orders that have these numbers. */
export async function readOrderIdsByNumber(db: Sql, references: string[]): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    `select id from "order" where coalesce(custom_display_id, display_id::text) = any(?)`,
    [references],
  )
  return rows.map(({ id }) => id)
}
