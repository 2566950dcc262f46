import type { Delivery } from "../../../../types/operations"
import type { Sql } from "../../database"
import { noteFact, readFact } from "../facts"
import { isProblem } from "./conditions"
import type { Incident } from "./incidents"
import type { Message } from "./notify"

const MAX_PER_HOUR = 5
const HOUR_MS = 3_600_000
const DIGEST_EVERY_MS = 5 * 60_000
const MAX_DIGEST_LINES = 20

/** A message that one recipient has yet to get. */
export interface PendingAlert extends Message {
  to: string
  incidents: Incident[]
  /** What a digest says of it, if that is more than its title. */
  line?: string
}

/** Each group has its own hourly limit, so that a stream of problems cannot delay the news of an outage. */
function limitGroupOf({ to, incidents: [{ key, ended_at }] }: PendingAlert): string {
  return `${isProblem(key) ? "problem" : "stoppage"} ${ended_at ? "over" : "new"} ${to}`
}

function digest(alerts: PendingAlert[]): PendingAlert {
  if (alerts.length === 1) return alerts[0]
  const lines = alerts.slice(0, MAX_DIGEST_LINES).map(({ line, title }) => line ?? title)
  if (alerts.length > lines.length) lines.push(`… and ${alerts.length - lines.length} more`)
  const incidents = alerts.flatMap((alert) => alert.incidents)
  const [{ key, ended_at }] = incidents
  const title = `${alerts.length} ${ended_at ? "problems are over" : "problems"}`
  const path = isProblem(key) ? "/problems" : ""
  return { to: alerts[0].to, incidents, title, body: lines.join("\n"), path }
}

/**
 * Messages beyond the hourly limit are combined into a digest, which goes every few minutes.
 * Returns the deliveries, and the recipients who still have one of `alerts` to get.
 */
export async function sendRationed(
  db: Sql,
  now: Date,
  alerts: PendingAlert[],
  send: (alert: PendingAlert) => Promise<Delivery>,
): Promise<{ deliveries: Delivery[]; waiting: Set<string> }> {
  const waiting = new Set<string>()
  if (!alerts.length) return { deliveries: [], waiting }
  const earlier = (await readFact(db, "alerts_sent"))?.value ?? []
  const sent = earlier.filter(({ at }) => at > +now - HOUR_MS)
  const due: PendingAlert[] = []
  for (const [group, unsent] of Map.groupBy(alerts, limitGroupOf)) {
    const own = sent.filter(({ pile }) => pile === group)
    const room = MAX_PER_HOUR - own.length
    if (unsent.length <= room) due.push(...unsent)
    else if (room > 0 || own.every(({ at }) => at <= +now - DIGEST_EVERY_MS))
      due.push(digest(unsent))
    else waiting.add(unsent[0].to)
  }
  const deliveries = await Promise.all(due.map(send))
  for (const [index, alert] of due.entries()) {
    if (deliveries[index].error) waiting.add(alert.to)
    else sent.push({ pile: limitGroupOf(alert), at: +now })
  }
  await noteFact(db, "alerts_sent", sent)
  return { deliveries, waiting }
}
