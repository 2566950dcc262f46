import { age, counted } from "../wording"
import type { Incident } from "./incidents"
import type { PendingAlert } from "./rationing"

/** From when it began until it was last seen, without the wait for it to stay away. */
function duration({ first_seen_at, seen_at, recovery }: Incident): string {
  const [began] = [first_seen_at, recovery?.began_at ?? first_seen_at].toSorted(
    (a, b) => Date.parse(a) - Date.parse(b),
  )
  return age(began, seen_at)
}

/** The recoveries that a recipient is owed. One whose condition has come back is held. */
export function recoveriesFor(to: string, incidents: Incident[]): PendingAlert[] {
  const open = new Set(incidents.filter(({ ended_at }) => !ended_at).map(({ key }) => key))
  return incidents.flatMap((incident) => {
    const { key, told, recovery } = incident
    if (open.has(key) || !recovery || !told.includes(to)) return []
    const { title, path } = recovery
    const lasted = `It lasted ${duration(incident)}.`
    const [body, line] = [`This is over. ${lasted}`, `${title}. ${lasted}`]
    return { to, incidents: [incident], title, path, body, line }
  })
}

/** Keeps a recovery from reading as all clear, also to someone who was not told of the rest. */
export function withStillOpen(alert: PendingAlert, count: number): PendingAlert {
  if (!count) return alert
  const rest = `${counted(count, "other problem")} ${count === 1 ? "is" : "are"} still open.`
  return { ...alert, body: `${alert.body}\n${rest}` }
}
