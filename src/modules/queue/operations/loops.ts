import type { Overview, StalledLoop } from "../../../types/queue-api"
import type { Sql } from "../database"
import type { Engine } from "../engine"
import { registry } from "../registry"
import type { Loop } from "../types"
import { noteFact, readFact } from "./facts"
import { askSources } from "./sources"

export const ALERT_LOOP = "alerts"
/** After a pause, a hold or an outage, a loop gets this long to finish once. */
const GRACE_MS = 5 * 60_000
/** The overview and the health check wait for the list. */
const LIST_SECONDS = 10

type State = Omit<Overview, "health">

/** What the latest alert check saw of the loops. */
export interface LoopNotes {
  stalled: StalledLoop[]
  /** By key: when the loop was last seen unable to run. */
  stopped_at: Record<string, string>
}

const age = ({ now }: State, since: string | Date): number => Date.parse(now) - +new Date(since)

const isLate = (state: State, { finished_at }: Loop, minutes: number): boolean =>
  age(state, finished_at) >= minutes * 60_000

/** Each of these stops has a health reason of its own. */
function isStopped({ silence, attended, paused, queues }: State, { queue }: Loop): boolean {
  const own = queues.find(({ id }) => id === queue)
  return !!(silence || !attended || paused || own?.paused || own?.hold)
}

const reasonFor = ({ key, label, queue, finished_at }: Loop): StalledLoop => ({
  code: "stalled",
  loop: key,
  label,
  ...(queue && { queue }),
  since: finished_at.toISOString(),
})

/** Gives the loops their grace if the whole store was down, which no alert check was there to see. */
export async function noteStart(db: Sql, now: Date): Promise<void> {
  const notes = await readFact(db, "loops")
  if (!notes || +now - Date.parse(notes.noted_at) >= GRACE_MS) await noteFact(db, "restarted", true)
}

export function noteAlertCheckFinished(db: Sql): Promise<void> {
  return noteFact(db, "alerts_checked", true)
}

/** The loops that could have run, and have not finished for `minutes`. */
export async function findStalledLoops(
  { db, container }: Engine,
  state: State,
  minutes: number,
): Promise<StalledLoop[]> {
  if (state.silence || !state.attended) return []
  const [notes, checked, restarted, home] = await Promise.all([
    readFact(db, "loops"),
    readFact(db, "alerts_checked"),
    readFact(db, "restarted"),
    readFact(db, "home"),
  ])
  const isRecent = (at?: string): boolean => !!at && age(state, at) < GRACE_MS
  // The home is written when the store goes live.
  if (isRecent(restarted?.noted_at) || isRecent(home?.noted_at)) return []

  const { found, faults } = await askSources(registry.loops, container, LIST_SECONDS)
  // The command line loads no source. Where the loops cannot be seen, the latest check's word stands.
  const remembered = (!registry.loops.size || faults.length ? (notes?.value.stalled ?? []) : [])
    .filter(({ loop }) => !found.some(({ key }) => key === loop))
    .map(({ loop, since, ...rest }) => ({ ...rest, key: loop, finished_at: new Date(since) }))
  const runnable = [...found, ...remembered].filter(
    (loop) => !isStopped(state, loop) && !isRecent(notes?.value.stopped_at[loop.key]),
  )
  // Alerts are checked during a pause too.
  const since = (checked ?? restarted)?.noted_at
  if (since)
    runnable.push({ key: ALERT_LOOP, label: "The alert check", finished_at: new Date(since) })
  return runnable.filter((loop) => isLate(state, loop, minutes)).map(reasonFor)
}

/** Keeps what an alert check sees. `late` has the keys of all late loops, even those with an excuse. */
export async function noteLoops(
  { db, container }: Engine,
  overview: Overview,
  minutes: number,
): Promise<{ late: string[]; faults: string[] }> {
  const { found, faults } = await askSources(registry.loops, container, LIST_SECONDS)
  const earlier = Object.entries((await readFact(db, "loops"))?.value.stopped_at ?? {})
  await noteFact(db, "loops", {
    stalled: overview.health.reasons
      .filter((reason) => reason.code === "stalled")
      .filter(({ loop }) => loop !== ALERT_LOOP),
    stopped_at: Object.fromEntries([
      ...earlier.filter(([, at]) => age(overview, at) < GRACE_MS),
      ...found.filter((loop) => isStopped(overview, loop)).map(({ key }) => [key, overview.now]),
    ]),
  })
  const late = found.filter((loop) => isLate(overview, loop, minutes)).map(({ key }) => key)
  return { late, faults }
}
