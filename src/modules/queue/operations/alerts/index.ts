import { hash } from "node:crypto"
import type { Delivery } from "../../../../types/operations"
import type { Engine } from "../../engine"
import type { Settings } from "../../settings"
import { readState } from "../../store/settings"
import { finishOrFail } from "../../within"
import { checkUp } from "../health"
import { ALERT_LOOP, noteAlertCheckFinished, noteLoops } from "../loops"
import { inTurn, type Progress } from "../turns"
import { isLoop, isProblem, loopKey, problems, stoppages, type Condition } from "./conditions"
import {
  dropOutdatedRecoveries,
  forgetEnded,
  listIncidents,
  noteDelivered,
  raise,
  trackIncidents,
} from "./incidents"
import { deliver, FEED } from "./notify"
import { sendRationed, type PendingAlert } from "./rationing"
import { recoveriesFor, withStillOpen } from "./recoveries"

export const ALERTS = { name: "alerts", every_seconds: 30 }
/** A check that hangs gives up its turn after this long. It is more than the limits of its parts. */
export const CHECK_SECONDS = 100

/** Brings the incidents up to date. Returns the conditions by key, and why any source gave no list. */
async function observe(
  engine: Engine,
  settings: Settings,
): Promise<{ conditions: Map<string, Condition[]>; faults: string[] }> {
  const checkup = await checkUp(engine)
  const open = (await listIncidents(engine.db)).filter(({ ended_at }) => !ended_at)
  const raised = new Set(open.filter(({ recovery }) => recovery).map(({ key }) => key))
  const [listed, loops] = await Promise.all([
    problems(engine, checkup, settings.alert_threshold),
    noteLoops(engine, checkup.overview, settings.alert_after_minutes),
  ])
  const faults = [...listed.faults, ...loops.faults]
  // A check that has seen everything is the end of its own stall.
  const present = [...stoppages(checkup, raised), ...listed.conditions].filter(
    ({ key }) => faults.length || key !== loopKey(ALERT_LOOP),
  )
  const isStopped = checkup.reasons.some(({ code }) => code === "paused" || code === "no_worker")
  // What shows no symptom has not recovered if it cannot run, or cannot be seen.
  const isUnknown = (key: string): boolean => {
    if (isProblem(key)) return listed.faults.length > 0
    if (key === loopKey(ALERT_LOOP)) return faults.length > 0
    if (isLoop(key)) return loops.faults.length > 0 || loops.late.map(loopKey).includes(key)
    return isStopped && key.startsWith("queue:")
  }
  await trackIncidents(engine.db, present, [...raised].filter(isUnknown))
  return { conditions: Map.groupBy(present, ({ key }) => key), faults }
}

/** Raises the incidents that are due, and returns the messages that their recipients have yet to get. */
async function gatherNews(
  { db }: Engine,
  conditions: Map<string, Condition[]>,
  recipients: string[],
): Promise<PendingAlert[]> {
  const news: PendingAlert[] = []
  for (const incident of await listIncidents(db)) {
    const { key, told, recovery, first_seen_at, ended_at } = incident
    const due = !ended_at && conditions.get(key)?.find(({ isDue }) => isDue(first_seen_at))
    if (!due) continue
    if (!recovery) await raise(db, incident, due)
    const unsent = recipients.filter((to) => !told.includes(to) && (to === FEED || due.emails))
    news.push(...unsent.map((to) => ({ ...due, to, incidents: [incident] })))
  }
  return news
}

async function send(
  engine: Engine,
  { to, incidents, ...message }: PendingAlert,
): Promise<Delivery> {
  const ids = incidents.map(({ id }) => id)
  const key = `queue-hub-${hash("sha256", `${ids} ${!incidents[0].ended_at} ${to}`)}`
  const delivery = await deliver(engine, to, message, key)
  if (!delivery.error) await noteDelivered(engine.db, ids, to)
  return delivery
}

async function sendAlerts(engine: Engine): Promise<Progress> {
  const { db } = engine
  const { settings, now } = await readState(engine)
  const { conditions, faults } = await observe(engine, settings)
  const recipients = [FEED, ...new Set(settings.alert_emails)]
  const pending = await gatherNews(engine, conditions, recipients)
  const news = await sendRationed(db, now, pending, (alert) => send(engine, alert))

  await dropOutdatedRecoveries(db)
  const incidents = await listIncidents(db)
  const stillOpen = incidents.filter(
    ({ key, ended_at, recovery }) => !ended_at && recovery && conditions.has(key),
  )
  // Good news never overtakes bad news that is waiting.
  const owed = recipients
    .filter((to) => !news.waiting.has(to))
    .flatMap((to) => recoveriesFor(to, incidents))
  const recoveries = await sendRationed(db, now, owed, (alert) =>
    send(engine, withStillOpen(alert, stillOpen.length)),
  )
  await forgetEnded(db)

  if (faults.length) throw new Error(`The alert check could not see everything: ${faults[0]}`)
  await noteAlertCheckFinished(db)
  const deliveries = [...news.deliveries, ...recoveries.deliveries]
  const failed = deliveries.find(({ error }) => error)
  if (failed) throw new Error(`An alert could not be sent by ${failed.channel}: ${failed.error}`)
  return { count: deliveries.length, finished: true }
}

/** What cannot be delivered is tried again at the next check. A copy of the store sends no alerts. */
export async function checkAlerts(engine: Engine): Promise<void> {
  if ((await readState(engine)).silence) return
  await inTurn(engine, ALERTS, () => finishOrFail(CHECK_SECONDS, sendAlerts(engine)))
}

export async function sendTestAlert(engine: Engine): Promise<Delivery[]> {
  const { alert_emails } = (await readState(engine)).settings
  const message = { title: "A test", body: "Alerts will reach you like this.", path: "/settings" }
  return Promise.all([FEED, ...new Set(alert_emails)].map((to) => deliver(engine, to, message)))
}
