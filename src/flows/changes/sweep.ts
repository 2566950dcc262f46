import type { MedusaContainer } from "@medusajs/framework/types"
import type { Failure } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import type { Connection, LedgerRecord } from "../../modules/sync/types"
import { DETECTORS, dispatch } from "./detect"
import { scheduleImport } from "../imports/passes"
import { enqueueRecords } from "../records/jobs"
import { enqueuePoll, schedulePolls } from "./poll"
import { hasStarted, openSession, type Session } from "../connections/session"
import { noteDrafts, SETTLING_SECONDS } from "../../medusa/read/orders"
import { changedSince, ensureIndexes, SOURCES } from "../../medusa/read/changes"

/** Covers rows that were still settling last time, late commits and clocks that differ. */
const OVERLAP_MS = 2 * SETTLING_SECONDS * 1000
const PAGE_SIZE = 500
/** How long after its order was sent a checkout might still be undone. */
const LONGEST_CHECKOUT_MS = 15 * 60_000

/** Sweeps the connections, and returns how many jobs that enqueued. One's fault stops no other. */
export async function sweep(
  container: MedusaContainer,
  connections: Connection[],
): Promise<number> {
  const sessions: Session[] = []
  for (const connection of connections) {
    try {
      sessions.push(openSession(container, connection))
    } catch {
      // This job fails in the same way, which puts the queue on hold with the reason.
      await enqueuePoll(container, connection.id, "statuses")
    }
  }
  const started = sessions.filter(hasStarted)
  const polls = await Promise.allSettled([
    ...started.map(schedulePolls),
    ...sessions.map(scheduleImport),
  ])
  const sweeps = await Promise.allSettled(
    started.map(
      async (session) =>
        (await recover(session)) + (await compare(session)) + (await findVanished(session)),
    ),
  )
  // Last, since a build waits for every transaction that is open.
  if (sessions.length) await ensureIndexes(syncService(container).db)

  const failure = [...polls, ...sweeps].find((result) => result.status === "rejected")
  if (failure) throw failure.reason
  return sweeps.reduce(
    (count, result) => count + (result.status === "fulfilled" ? result.value : 0),
    0,
  )
}

async function compare(session: Session): Promise<number> {
  const { sync, connection } = session
  if (!(await sync.getCursor(connection.id, "drafts"))) {
    await noteDrafts(sync.db, new Date())
    await sync.setCursor(connection, "drafts", new Date())
  }
  let count = 0
  for (const source of SOURCES) {
    const began = new Date()
    const cursor = await sync.getCursor(connection.id, source.table)
    const since = new Date(Math.max(+connection.start_date, +(cursor ?? 0) - OVERLAP_MS))
    for await (const { ids, until } of changedSince(sync.db, source, since)) {
      // Catching up with an earlier start date must not hold up today's orders.
      const bulk = +until < +connection.updated_at - OVERLAP_MS
      count += await DETECTORS[source.target](session, ids, { bulk })
      if (until < began && until > (cursor ?? since))
        await sync.setCursor(connection, source.table, until)
    }
    await sync.setCursor(connection, source.table, began)
  }
  return count
}

/** Orders that were sent and then deleted, which leaves no row to compare and fires no event. */
async function findVanished(session: Session): Promise<number> {
  const { sync, connection } = session
  const began = new Date()
  const cursor = (await sync.getCursor(connection.id, "vanished")) ?? connection.created_at
  const records = await sync.db.query<LedgerRecord>(
    `select * from queue_hub_record r
    where connection_id = ? and synced_at > ? and entity = 'order' and state = 'synced'
      and not exists (select from "order" where id = r.local_id)`,
    [connection.id, new Date(+cursor - LONGEST_CHECKOUT_MS)],
  )
  const count = await dispatch(session, records)
  await sync.setCursor(connection, "vanished", began)
  return count
}

type Stray = LedgerRecord & {
  status: string | null
  job_error: Failure
  skipped: { actor: string; reason: string | null } | null
}

/** Pending records whose job is missing, or ended without the hook that tells the record. */
async function recover({ container, sync, connection }: Session): Promise<number> {
  let count = 0
  for (let after = ""; ;) {
    const rows = await sync.db.query<Stray>(
      `select r.*, j.status, j.error as job_error, j.skipped from queue_hub_record r
      left join lateral (
        select status, error, skipped from queue_hub_job where id = r.job_id::bigint and archived_at is null limit 1
      ) j on true
      where r.connection_id = ? and r.state = 'pending' and r.id > ?
        and (j.status is null or j.status in ('completed', 'dead', 'skipped'))
      order by r.id limit ${PAGE_SIZE}`,
      [connection.id, after],
    )
    const jobless: Stray[] = []
    for (const stray of rows) {
      const { id, status, job_error, skipped } = stray
      if (status === "dead") await sync.ledger.fail([id], job_error, true)
      else if (skipped && skipped.actor !== "handler")
        await sync.ledger.skip([id], skipped.actor, skipped.reason)
      else jobless.push(stray)
    }
    count += (await enqueueRecords(container, jobless, { revive: false })).length
    if (rows.length < PAGE_SIZE) return count
    after = rows[PAGE_SIZE - 1].id
  }
}

/** Has the next sweep look at everything again, from the connection's start date. */
export async function rewindSweep(
  container: MedusaContainer,
  connection_id: string,
): Promise<void> {
  const cursors = [...SOURCES.map(({ table }) => table), "drafts", "all_stock"]
  await syncService(container).rewind(connection_id, cursors)
}
