import type { Delivery } from "../../../../types/operations"
import type { Sql } from "../../database"
import { noteFact, readFact } from "../facts"
import { isProblem } from "./conditions"
import type { Incident } from "./incidents"
import type { Message } from "./notify"

const MAX_PER_HOUR = 5
const HOUR_MS = 3_600_000
const MAX_DIGEST_LINES = 20

/** A message that one recipient has yet to get. */
export interface PendingAlert extends Message {
  to: string
  incidents: Incident[]
}

/** Each group has its own hourly limit, so that a stream of problems cannot delay the news of an outage. */
function limitGroupOf({ to, incidents: [{ key, ended_at }] }: PendingAlert): string {
  return `${isProblem(key) ? "problem" : "stoppage"} ${ended_at ? "over" : "new"} ${to}`
}

function digest(alerts: PendingAlert[]): PendingAlert {
  const lines = alerts.slice(0, MAX_DIGEST_LINES).map(({ title }) => title)
  if (alerts.length > lines.length) lines.push(`… and ${alerts.length - lines.length} more`)
  const incidents = alerts.flatMap((alert) => alert.incidents)
  const [{ key, ended_at }] = incidents
  const title = `${alerts.length} ${ended_at ? "problems are over" : "problems"}`
  const path = isProblem(key) ? "/problems" : ""
  return { to: alerts[0].to, incidents, title, body: lines.join("\n"), path }
}

/** Messages beyond the hourly limit are combined into one. Once it is used up, they wait for a later check. */
export async function sendWithinLimit(
  db: Sql,
  now: Date,
  alerts: PendingAlert[],
  send: (alert: PendingAlert) => Promise<Delivery>,
): Promise<Delivery[]> {
  if (!alerts.length) return []
  const earlier = (await readFact(db, "alerts_sent"))?.value ?? []
  const sent = earlier.filter(({ at }) => at > +now - HOUR_MS)
  const due = [...Map.groupBy(alerts, limitGroupOf)].flatMap(([group, unsent]) => {
    const room = MAX_PER_HOUR - sent.filter((one) => one.pile === group).length
    return unsent.length <= room ? unsent : room > 0 ? digest(unsent) : []
  })
  const deliveries = await Promise.all(due.map(send))
  const delivered = due.filter((_, index) => !deliveries[index].error)
  sent.push(...delivered.map((alert) => ({ pile: limitGroupOf(alert), at: +now })))
  await noteFact(db, "alerts_sent", sent)
  return deliveries
}
