import type { Sql } from "../../modules/sync/types"

/** The ids of the orders that have these numbers. */
export async function readOrderIdsByNumber(db: Sql, references: string[]): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    `select id from "order" where coalesce(custom_display_id, display_id::text) = any(?)`,
    [references],
  )
  return rows.map(({ id }) => id)
}

/** Failed checkouts, drafts and other channels' orders use up numbers too. */
const WIDEST_GAP = 20

/** The sequence that Medusa draws order numbers from as `counter`, and its last number as `drawn`. */
export const ORDER_COUNTER = `
  cast(pg_get_serial_sequence('"order"', 'display_id') as regclass) counter,
  coalesce(pg_sequence_last_value(counter), 0) drawn`

/**
 * Whether the store was about to give out this number at that time. Its counter may be well ahead
 * of its last order, since PostgreSQL skips up to 32 numbers at a crash or a failover.
 */
export async function isNextOrderNumber(db: Sql, reference: string, at: string): Promise<boolean> {
  if (!/^\d+$/.test(reference)) return false
  const [{ last, drawn }] = await db.query<{ last: number; drawn: number }>(
    `select (select coalesce(max(display_id), 0) from "order" where created_at < ?) as last, drawn::int
    from ${ORDER_COUNTER}`,
    [at],
  )
  return Number(reference) > last && Number(reference) <= Math.max(last, drawn) + WIDEST_GAP
}
