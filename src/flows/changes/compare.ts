import { changedBetween, type Source, SOURCES } from "../../medusa/read/changes"
import { readVanishedOrderRecords } from "../../medusa/read/order-lookups"
import { noteDrafts, SETTLING_SECONDS } from "../../medusa/read/orders"
import type { Cursor } from "../../modules/sync/cursors"
import type { Session } from "../connections/session"
import { dispatch } from "../records/dispatch"
import { entityNamed } from "../records/registry"

// Compares the store's tables with the ledger. Each function returns how many jobs it enqueued.

/** Covers rows that were still settling last time, late commits and clocks that differ. */
const OVERLAP_MS = 2 * SETTLING_SECONDS * 1000
/** How long after its order was sent a checkout might still be undone. */
const LONGEST_CHECKOUT_MS = 15 * 60_000

interface Pass {
  source: Source
  cursor: Cursor
  since: Date
  /** Where the cursor stands once the pass is done. */
  end: Date
  /** Catching up is bulk work, and leaves rows that are newer than `end` to the other pass. */
  isCatchUp?: boolean
}

async function runPass(session: Session, pass: Pass): Promise<number> {
  const { sync, connection } = session
  const { source, cursor, since, end, isCatchUp: bulk = false } = pass
  const pages = changedBetween(sync.db, source, since, bulk ? end : undefined)
  let count = 0
  for await (const { ids, until } of pages) {
    count += (await entityNamed(source.target).detect?.(session, ids, { bulk })) ?? 0
    if (until < end && until > (cursor.at ?? since))
      await sync.cursors.moveIfCurrent(connection, cursor, until)
  }
  await sync.cursors.moveIfCurrent(connection, cursor, end)
  return count
}

/** The rows that have changed since the last sweep. */
export async function compareRecentChanges(session: Session): Promise<number> {
  const { sync, connection } = session
  const drafts = await sync.cursors.readSinceScopeChange(connection, "drafts")
  if (!drafts.at) {
    await noteDrafts(sync.db, new Date())
    await sync.cursors.moveIfCurrent(connection, drafts, new Date())
  }
  let count = 0
  for (const source of SOURCES) {
    const end = new Date()
    const cursor = await sync.cursors.read(connection, source.table)
    // What changed before the connection was made is left to catching up.
    const { start_date, created_at } = connection
    const since = new Date(Math.max(+start_date, +created_at, +(cursor.at ?? 0) - OVERLAP_MS))
    count += await runPass(session, { source, cursor, since, end })
  }
  return count
}

/** The older rows, from the start date on, which the last change of scope may have brought in. */
export async function catchUpWithScope(session: Session): Promise<number> {
  const { sync, connection } = session
  const end = connection.scope_changed_at
  let count = 0
  for (const source of SOURCES) {
    const cursor = await sync.cursors.readSinceScopeChange(connection, `catch_up:${source.table}`)
    const since = cursor.at ?? connection.start_date
    if (since < end)
      count += await runPass(session, { source, cursor, since, end, isCatchUp: true })
  }
  return count
}

/** Orders that were sent and then deleted, which leaves no row to compare and fires no event. */
export async function findVanishedOrders(session: Session): Promise<number> {
  const { sync, connection } = session
  const began = new Date()
  const cursor = await sync.cursors.read(connection, "vanished")
  const since = new Date(+(cursor.at ?? connection.created_at) - LONGEST_CHECKOUT_MS)
  const count = await dispatch(
    session,
    await readVanishedOrderRecords(sync.db, connection.id, since),
  )
  await sync.cursors.moveIfCurrent(connection, cursor, began)
  return count
}
