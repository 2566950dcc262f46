import { z } from "@medusajs/framework/zod"
import { findConnector } from "../../connectors/registry"
import type { ImportStart } from "../../connectors/source"
import { enqueueJob, type JobContext, JobWaiting } from "../../modules/queue"
import { requireMatchingSchema } from "../../medusa/schema"
import { syncService } from "../../modules/sync"
import type { Connection } from "../../modules/sync/types"
import { enqueueRecords } from "../records/jobs"
import { loaders } from "../records/loaders"
import { openSession, type Session } from "../connections/session"
import { isOn } from "../records/registry"
import {
  type BatchContext,
  type BatchResult,
  listTasks,
  startTask,
  type TaskKind,
} from "../batches"
import { haltedBy } from "./halt"
import { importPage, revisitOpenOrders } from "./listing"
import { claimRecheck, readImport, saveCursorIfCurrent } from "./state"

// A source is read in passes: one catch-up from the start, a poll every minute from where that
// ended, and a daily recheck of everything, for changes that moved no date.

export const POLL_JOB = "import.poll"
export const pollPayload = z.object({ connection_id: z.string() })

const SWITCHED_OFF_WAIT_MS = 5 * 60_000

/** The start is where the pass lists from. A recheck has none: orders before it may have come. */
export interface PassParams extends ImportStart {
  /** Tells this pass from one that a rewind has replaced. */
  started_at: string
}
interface PassCursor {
  at: unknown
  position?: string
}

function titleOf(verb: string): TaskKind<PassParams, PassCursor>["title"] {
  return ({ params: { after_id, after_date }, cursor }, connection) => {
    const start = after_id ? `after id ${after_id}` : after_date && `placed after ${after_date}`
    return [verb, nameOf(connection), cursor?.position ?? start].filter(Boolean).join(" ")
  }
}

const nameOf = ({ connector, name }: Connection): string =>
  `${findConnector(connector)?.label ?? connector} "${name}"`

async function step(
  { task, connection, container, ...context }: BatchContext<PassParams, PassCursor>,
  finish: (session: Session, cursor: unknown) => Promise<unknown>,
): Promise<BatchResult<PassCursor> | JobWaiting> {
  const session = openSession(container, connection, context)
  const state = await readImport(session.sync.db, connection)
  const { started_at, ...from } = task.params
  if (state.started_at?.toISOString() !== started_at) return { done: true }
  if (!isOn(session, "import"))
    return new JobWaiting({ run_at: new Date(Date.now() + SWITCHED_OFF_WAIT_MS) })
  const blocker = await haltedBy(session.sync, connection.id, state.settings)
  if (blocker)
    return new JobWaiting({ after: await enqueueRecords(container, [blocker], { revive: false }) })

  const page = await importPage(session, state, task.cursor?.at ?? null, { bulk: true, from })
  const { orders, cursor, done, remaining, enqueued } = page
  if (done) await finish(session, cursor)
  const listed = task.progress + orders.length
  return {
    cursor: { at: cursor, position: done ? undefined : page.position },
    counts: { enqueued },
    progress: orders.length,
    total: done ? listed : remaining && listed + remaining,
    done,
  }
}

export const catchUp: TaskKind<PassParams, PassCursor> = {
  name: "import.batch",
  label: "Import batch",
  title: titleOf("Import orders from"),
  step: (batch) =>
    step(batch, ({ sync, connection }, cursor) =>
      saveCursorIfCurrent(sync.db, connection.id, batch.task.params.started_at, cursor),
    ),
}

export const recheck: TaskKind<PassParams, PassCursor> = {
  name: "import.recheck",
  label: "Import recheck",
  title: titleOf("Recheck the orders of"),
  step: (batch) => step(batch, revisitOpenOrders),
}

/** Part of the sweep. */
export async function scheduleImport(session: Session): Promise<void> {
  const { container, sync, connection } = session
  if (!isOn(session, "import")) return
  const { cursor, started_at } = await readImport(sync.db, connection)
  if (!cursor || !started_at) return
  const connection_id = connection.id
  await enqueueJob(container, {
    type: POLL_JOB,
    payload: { connection_id },
    queue: connection_id,
    key: connection_id,
    title: `Look for new and changed orders in ${nameOf(connection)}`,
  })
  if (!(await claimRecheck(sync.db, connection_id))) return
  const kind = recheck.name
  if ((await listTasks(container, { connection_id, kind, unfinished: true })).count) return
  const params: PassParams = { started_at: started_at.toISOString() }
  await startTask(container, { connection_id, kind, params, actor: "system" })
}

/** A shop is not polled until its catch-up is over, nor while a failed order halts it. */
export async function lastImportPoll(session: Session): Promise<Date | undefined> {
  const { sync, connection } = session
  if (!isOn(session, "import")) return undefined
  const { cursor, polled_at, settings } = await readImport(sync.db, connection)
  if (!cursor || (await haltedBy(sync, connection.id, settings))) return undefined
  return polled_at ?? undefined
}

export async function runImportPoll({
  payload,
  container,
  ...context
}: JobContext<z.output<typeof pollPayload>>): Promise<void> {
  const sync = syncService(container)
  const connection = await loaders(sync).connection.load(payload.connection_id)
  if (!connection) return
  await requireMatchingSchema(container)
  const session = openSession(container, connection, context)
  const state = await readImport(sync.db, connection)
  if (!state.cursor || (await haltedBy(sync, connection.id, state.settings))) return
  const from = state.start ?? {}
  for (let { at } = state.cursor, done = false; !done;) {
    ;({ cursor: at, done } = await importPage(session, state, at, { bulk: false, from }))
    if (!(await saveCursorIfCurrent(sync.db, connection.id, state.started_at, at))) return
  }
}
