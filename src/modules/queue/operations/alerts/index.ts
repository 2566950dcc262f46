import { hash } from "node:crypto"
import type { Delivery } from "../../../../types/operations"
import type { Engine } from "../../engine"
import { readState } from "../../store/settings"
import { checkUp } from "../health"
import { inTurn, type Progress } from "../turns"
import { age } from "../wording"
import { problems, stoppages, type Condition } from "./conditions"
import { forgetEnded, listIncidents, noteDelivered, raise, trackIncidents } from "./incidents"
import { deliver, FEED } from "./notify"
import { sendWithinLimit, type PendingAlert } from "./hourly-limit"

export const ALERTS = { name: "alerts", every_seconds: 30 }

/** Brings the incidents up to date, and returns the conditions by key. */
async function observe(engine: Engine, threshold: number): Promise<Map<string, Condition[]>> {
  const checkup = await checkUp(engine)
  const open = (await listIncidents(engine.db)).filter(({ ended_at }) => !ended_at)
  const raised = new Set(open.filter(({ recovery }) => recovery).map(({ key }) => key))
  const codes = checkup.reasons.map(({ code }) => code)
  const present = [...stoppages(checkup, raised), ...(await problems(engine, checkup, threshold))]
  // While nothing runs, a queue that shows no symptom has not recovered.
  const stopped = codes.includes("paused") || codes.includes("no_worker")
  const unknown = [...raised].filter((key) => stopped && key.startsWith("queue:"))
  await trackIncidents(engine.db, present, unknown)
  return Map.groupBy(present, ({ key }) => key)
}

async function sendAlerts(engine: Engine): Promise<Progress> {
  const { db } = engine
  const { settings, now } = await readState(engine)
  const conditions = await observe(engine, settings.alert_threshold)
  const recipients = [FEED, ...new Set(settings.alert_emails)]
  const alerts: PendingAlert[] = []
  for (const incident of await listIncidents(db)) {
    const { key, told, recovery, first_seen_at, ended_at } = incident
    const incidents = [incident]
    if (ended_at && recovery) {
      const body = `This is over, ${age(first_seen_at, ended_at)} after it was noticed.`
      const unsent = recipients.filter((to) => told.includes(to))
      alerts.push(...unsent.map((to) => ({ ...recovery, body, to, incidents })))
    }
    const due = !ended_at && conditions.get(key)?.find(({ isDue }) => isDue(first_seen_at))
    if (!due) continue
    if (!recovery) await raise(db, incident, due)
    const unsent = recipients.filter((to) => !told.includes(to) && (to === FEED || due.emails))
    alerts.push(...unsent.map((to) => ({ ...due, to, incidents })))
  }

  const deliveries = await sendWithinLimit(
    db,
    now,
    alerts,
    async ({ to, incidents, ...message }) => {
      const ids = incidents.map(({ id }) => id)
      const key = `queue-hub-${hash("sha256", `${ids} ${!incidents[0].ended_at} ${to}`)}`
      const delivery = await deliver(engine, to, message, key)
      if (!delivery.error) await noteDelivered(db, ids, to)
      return delivery
    },
  )
  await forgetEnded(db)
  const failed = deliveries.find(({ error }) => error)
  if (failed) throw new Error(`An alert could not be sent by ${failed.channel}: ${failed.error}`)
  return { count: deliveries.length, finished: true }
}

/** What cannot be delivered is tried again at the next check. A copy of the store sends no alerts. */
export async function checkAlerts(engine: Engine): Promise<void> {
  if (!(await readState(engine)).silence) await inTurn(engine, ALERTS, () => sendAlerts(engine))
}

export async function sendTestAlert(engine: Engine): Promise<Delivery[]> {
  const { alert_emails } = (await readState(engine)).settings
  const message = { title: "A test", body: "Alerts will reach you like this.", path: "/settings" }
  return Promise.all([FEED, ...new Set(alert_emails)].map((to) => deliver(engine, to, message)))
}
