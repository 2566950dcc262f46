import type { MedusaContainer } from "@medusajs/framework/types"
import { DAY_MS } from "../../connectors/dates"
import { LISTED_ENTITIES } from "../../connectors/listing"
import { captureError, queueService } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import type { Connection } from "../../modules/sync/types"
import type { RestoreCheck } from "../../types/operations"
import type { Period } from "../../types/reports"
import { cancelTask, listTasks, startTask } from "../batches"
import { SERVER_CURSOR } from "../changes/database-server"
import { openSession, openSessions } from "../connections/session"
import { RECONCILE_RESTORE } from "../reconcile"
import { periodOf } from "../reports/period"
import type { CheckCursor } from "./check"
import { findLost, retireNumbers } from "./lost"

export { restoreCheck } from "./check"

/** For a remote whose clock is behind the store's. Looking too far back lists nothing wrongly. */
const CLOCK_MARGIN_MS = 3_600_000
/** How long going live waits for a remote. */
const PATIENCE_MS = 20_000
const SHOWN_FOR_DAYS = 14

/** Only jobs set `synced_at`, so it stands still while the store is silent and takes new orders. */
async function lastSyncOf(container: MedusaContainer, connection: Connection): Promise<Date> {
  const silence = await queueService(container).operations.silence()
  // A store that only a remote has shown to be restored ran jobs until then.
  const before = (silence?.cause === "restored" && silence.lost_since) || "infinity"
  const [{ at }] = await syncService(container).db.query<{ at: Date | null }>(
    "select max(synced_at) as at from queue_hub_record where connection_id = ? and synced_at < ?",
    [connection.id, before],
  )
  return at ?? connection.created_at
}

/** Returns the time from which it looks. It takes the place of one that has not finished. */
async function startCheck(
  container: MedusaContainer,
  connection: Connection,
  canAsk: boolean,
  actor: string,
): Promise<Date> {
  const filter = { connection_id: connection.id, kind: RECONCILE_RESTORE }
  const [unfinished] = (await listTasks<Period>(container, { ...filter, unfinished: true })).tasks
  if (unfinished) await cancelTask(container, unfinished.id, actor)
  const now = Date.now()
  const lastSync = Math.min(now, +(await lastSyncOf(container, connection))) - CLOCK_MARGIN_MS
  const since = new Date(Math.min(lastSync, unfinished ? Date.parse(unfinished.params.since) : now))
  const compared_with = canAsk ? "remote" : "ledger"
  await startTask(container, {
    ...filter,
    params: await periodOf(container, since.toISOString(), new Date(now).toISOString()),
    cursor: { totals: [], compared_with, reused: [] } satisfies CheckCursor,
    total: LISTED_ENTITIES.length,
    actor,
    bulk: false,
  })
  return since
}

/** A remote that does not answer must not keep the store silent, so this gives a warning instead of failing. */
async function retireNumbersNow(
  container: MedusaContainer,
  connection: Connection,
  since: Date,
): Promise<string | void> {
  try {
    const session = openSession(container, connection, { signal: AbortSignal.timeout(PATIENCE_MS) })
    await retireNumbers(session, await findLost(session, "order", since))
  } catch (error) {
    const { message } = captureError(error).failure
    return `"${connection.name}" did not give its order numbers, so new orders may repeat them until it does: ${message}`
  }
}

/** Declares this the live store, which may have been restored, and looks for what it has lost. Returns any warnings. */
export async function goLive(container: MedusaContainer, actor: string): Promise<string[]> {
  const warnings: string[] = []
  await queueService(container).operations.declareLive(actor, async () => {
    const sessions = await openSessions(container)
    await Promise.all(
      (await syncService(container).allConnections()).map(async (connection) => {
        // One that cannot be opened, as without its encryption key, is searched once it can be.
        const remote = sessions.find((session) => session.connection.id === connection.id)?.remote
        if (remote && !remote.orders) return
        const since = await startCheck(container, connection, !remote || !!remote.created, actor)
        const warning = await retireNumbersNow(container, connection, since)
        if (warning) warnings.push(warning)
        await syncService(container).cursors.rewind(connection.id, SERVER_CURSOR)
      }),
    )
  })
  for (const warning of warnings) container.resolve("logger").warn(`Queue Hub: ${warning}`)
  return warnings
}

/** Each connection's latest check, if the store went live lately. */
export async function listRestoreChecks(container: MedusaContainer): Promise<RestoreCheck[]> {
  const { tasks } = await listTasks<Period, CheckCursor>(container, { kind: RECONCILE_RESTORE })
  const recent = tasks.filter(
    ({ created_at }) => Date.parse(created_at) > Date.now() - SHOWN_FOR_DAYS * DAY_MS,
  )
  if (!recent.length) return []
  return (await syncService(container).allConnections()).flatMap(({ id, name }) => {
    const task = recent.find(({ connection_id }) => connection_id === id)
    if (!task || task.state === "cancelled") return []
    return {
      connection_id: id,
      name,
      task_id: task.id,
      since: task.params.since,
      state: task.cursor?.compared_with === "ledger" ? "cannot_ask" : task.state,
      lost: task.counts.different ?? 0,
    }
  })
}
