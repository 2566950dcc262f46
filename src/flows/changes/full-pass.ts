import {
  changedRows,
  type RowPlace,
  SOURCES,
  withoutChangedOwnRow,
} from "../../medusa/read/changes"
import { isDailyPassDue } from "../../modules/sync/cursors"
import type { Session } from "../connections/session"
import { entityNamed } from "../records/registry"
import { OVERLAP_MS } from "./compare"

/** How long one sweep works on it. The daily pass is in no hurry, since it rarely finds anything. */
const BUDGET_MS = { catchUp: 30_000, daily: 5000 }

/** The next sweep goes on in this table, after this row. */
interface Position {
  table: string
  after: RowPlace
}

/**
 * Compares everything since the start date with the ledger, as bulk work: to catch up after a change
 * of scope, and once a day for whatever the cursors may have missed. Each sweep does a part, so that
 * recent changes never wait long behind it. Returns how many jobs it enqueued.
 */
export async function continueFullPass(session: Session): Promise<number> {
  const { sync, connection } = session
  const cursor = await sync.cursors.readSinceScopeChange<Position>(connection, "full_pass")
  if (!isDailyPassDue(cursor)) return 0
  const deadline = performance.now() + BUDGET_MS[cursor.at ? "daily" : "catchUp"]
  const since = connection.start_date
  // Newer rows are recent changes, which must not become bulk work.
  const before = new Date(Math.max(+connection.created_at, +cursor.read_at - OVERLAP_MS))
  const { position } = cursor
  const first = Math.max(
    0,
    SOURCES.findIndex(({ table }) => table === position?.table),
  )

  let count = 0
  for (const source of SOURCES.slice(first)) {
    const { table, target } = source
    const after = table === position?.table ? position.after : undefined
    for await (const page of changedRows(sync.db, source, { since, before, after })) {
      // An order has several rows, and is compared once.
      const ids = await withoutChangedOwnRow(sync.db, source, page.ids, since)
      if (ids.length)
        count += (await entityNamed(target).detect?.(session, ids, { bulk: true })) ?? 0
      if (performance.now() < deadline) continue
      await sync.cursors.moveIfCurrent(connection, cursor, cursor.at, { table, after: page.last })
      return count
    }
  }
  await sync.cursors.moveIfCurrent(connection, cursor, cursor.read_at)
  return count
}
