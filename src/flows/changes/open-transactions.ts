import type { Sql } from "../../modules/sync/types"

// A row is stamped when it is written, and shows only when its transaction commits, which can be
// any time later. So each sweep notes the transactions that are open, and the first sweep after one
// has ended looks back to when it began.

/** When each began, as an ISO 8601 instant, by an id that it keeps for its whole life. */
export type OpenTransactions = Record<string, string>

// Every transaction holds a lock on its own id, which any role can see, even before it has written.
const OPEN = `select l.pid || '/' || l.virtualxid as id, a.xact_start as began
  from pg_locks l join pg_stat_activity a on a.pid = l.pid
  where l.locktype = 'virtualxid' and l.virtualxid = l.virtualtransaction
    and a.datname = current_database() and a.usesysid is not null and a.pid <> pg_backend_pid()`

/**
 * `earlier` is what the sweep at `earlierAt` noted. PostgreSQL hides when another role's transaction
 * began, but one that was not open then cannot have begun before.
 */
export async function readOpenTransactions(
  db: Sql,
  earlier: OpenTransactions,
  earlierAt: Date,
): Promise<OpenTransactions> {
  const rows = await db.query<{ id: string; began: Date | null }>(OPEN)
  return Object.fromEntries(
    rows.map(({ id, began }) => [id, earlier[id] ?? (began ?? earlierAt).toISOString()]),
  )
}

/** When the oldest of those that have ended began, in milliseconds. Infinity if none has ended. */
export function oldestEnded(earlier: OpenTransactions, open: OpenTransactions): number {
  const ended = Object.entries(earlier).filter(([id]) => !open[id])
  return Math.min(...ended.map(([, began]) => Date.parse(began)))
}
