import { captureError } from "../capture"
import type { Sql } from "../database"
import type { Engine } from "../engine"

const TURN_SECONDS = 120
const RENEW_MS = 30_000
const RETRY_FAILED_SECONDS = 600

export interface TurnRow {
  name: string
  running: boolean
  /** The process that ran it ended before the work did. */
  lapsed: boolean
  /** Asked for, or left unfinished. */
  due: boolean
  created_at: string
  ran_at: string | null
  count: number
  error: string | null
}

export interface Progress {
  count: number
  finished: boolean
}

export interface Schedule {
  name: string
  every_seconds: number
  /** Its first run is a whole interval away. */
  starts_late?: boolean
}

export async function readTurns(db: Sql): Promise<Map<string, TurnRow>> {
  const rows = await db.query<TurnRow>(
    `select name, coalesce(taken_until > queue_hub_now(), false) as running,
       coalesce(taken_until <= queue_hub_now(), false) as lapsed, due, created_at, ran_at, count, error
     from queue_hub_turn`,
  )
  return new Map(rows.map((row) => [row.name, row]))
}

export function nextTime({ every_seconds }: Schedule, row: TurnRow): Date {
  const wait = row.error ? Math.min(every_seconds, RETRY_FAILED_SECONDS) : every_seconds
  return new Date(Date.parse(row.ran_at ?? row.created_at) + (row.due ? 0 : wait * 1000))
}

export async function askForTurns(db: Sql, names: string[]): Promise<void> {
  await db.query(
    `insert into queue_hub_turn (name, due, created_at) select unnest($1::text[]), true, queue_hub_now()
     on conflict (name) do update set due = true`,
    [names],
  )
}

/** Records the result of work that any process may do at any time, without taking a turn. */
export async function noteResult(db: Sql, name: string, count: number): Promise<void> {
  await db.query(
    `insert into queue_hub_turn (name, due, created_at, ran_at, count)
     values ($1, false, queue_hub_now(), queue_hub_now(), $2)
     on conflict (name) do update set ran_at = excluded.ran_at, count = excluded.count`,
    [name, count],
  )
}

/** Runs the work if it is due and no other process has its turn, and keeps its result. */
export async function inTurn(
  { db, logger }: Engine,
  { name, every_seconds, starts_late = false }: Schedule,
  work: () => Promise<Progress>,
): Promise<void> {
  const until = `queue_hub_now() + interval '${TURN_SECONDS} s'`
  const taken = await db.query(
    `with added as (
       insert into queue_hub_turn (name, due, created_at, taken_until)
       select $1, false, queue_hub_now(), case when not $3 then ${until} end
       where not exists (select from queue_hub_turn where name = $1)
       on conflict do nothing returning taken_until
     ), taken as (
       update queue_hub_turn set taken_until = ${until}, due = false
       where name = $1 and coalesce(taken_until <= queue_hub_now(), due or queue_hub_now() >=
         coalesce(ran_at, created_at) + make_interval(secs => least($2::float8, case when error is not null then ${RETRY_FAILED_SECONDS} end)))
       returning taken_until
     ) select from taken union all select from added where taken_until is not null`,
    [name, every_seconds, starts_late],
  )
  if (!taken.length) return

  const renew = `update queue_hub_turn set taken_until = ${until} where name = $1 and taken_until is not null`
  // A renewal that fails only lets another process help, which every routine tolerates.
  const renewal = setInterval(() => db.query(renew, [name]).catch(() => {}), RENEW_MS)
  const { count, finished, error } = await work().then(
    (progress) => ({ ...progress, error: null }),
    (thrown) => ({ count: 0, finished: true, error: captureError(thrown).failure.message }),
  )
  clearInterval(renewal)
  const [{ is_news }] = await db.query<{ is_news: boolean }>(
    `update queue_hub_turn t set taken_until = null, ran_at = queue_hub_now(), count = $2, error = $3, due = t.due or $4
     from queue_hub_turn was where t.name = $1 and was.name = $1 returning was.error is null as is_news`,
    [name, count, error, !finished],
  )
  if (error && is_news)
    logger.error(`Queue Hub's "${name}" routine failed: ${JSON.stringify(error)}`)
}
