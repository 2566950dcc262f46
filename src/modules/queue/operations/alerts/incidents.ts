import type { Sql } from "../../database"
import { isProblem, type Condition } from "./conditions"

/** A dead job that is retried vanishes from the problems, and may be back in a moment. */
const PROBLEM_LINGERS = "10 min"

/** From when a condition is first seen until everyone who was told has heard that it is over. */
export interface Incident {
  id: string
  key: string
  first_seen_at: string
  /** When it was last seen. */
  seen_at: string
  /** `null` until it has been raised. `began_at` is missing if its start is not known. */
  recovery: { title: string; path: string; began_at?: string } | null
  /** Those who have had its alert and not yet its recovery. */
  told: string[]
  ended_at: string | null
}

export function listIncidents(db: Sql): Promise<Incident[]> {
  return db.query("select * from queue_hub_alert order by first_seen_at, id")
}

/** Opens an incident for each new key, and ends those that are neither present nor `unknown`. */
export async function trackIncidents(
  db: Sql,
  present: Condition[],
  unknown: string[],
): Promise<void> {
  const keys = [...new Set(present.map(({ key }) => key))]
  await db.query(
    `insert into queue_hub_alert (key, first_seen_at, seen_at, lingers)
     select key, queue_hub_now(), queue_hub_now(), case when lingers then interval '${PROBLEM_LINGERS}' else '0' end
     from unnest($1::text[], $2::boolean[]) present (key, lingers)
     on conflict (key) where ended_at is null do update set seen_at = excluded.seen_at`,
    [keys, keys.map(isProblem)],
  )
  await db.query(
    `update queue_hub_alert set ended_at = queue_hub_now()
     where ended_at is null and key <> all($1) and seen_at + lingers <= queue_hub_now()`,
    [[...keys, ...unknown]],
  )
}

export async function raise(db: Sql, { id }: Incident, condition: Condition): Promise<void> {
  const recovery = { title: condition.recovery, path: condition.path, began_at: condition.since }
  await db.query("update queue_hub_alert set recovery = $2 where id = $1", [id, recovery])
}

export async function noteDelivered(db: Sql, ids: string[], to: string): Promise<void> {
  await db.query(
    `update queue_hub_alert
     set told = array_remove(told, $2) || case when ended_at is null then array[$2] end where id = any($1)`,
    [ids, to],
  )
}

/** Someone who has heard that a condition is back is no longer owed its earlier recovery. */
export async function dropOutdatedRecoveries(db: Sql): Promise<void> {
  await db.query(
    `update queue_hub_alert ended set told = array(select unnest(ended.told) except select unnest(back.told))
     from queue_hub_alert back
     where back.key = ended.key and back.ended_at is null and ended.ended_at is not null and back.told && ended.told`,
  )
}

/** Deletes ended incidents once everyone has heard of the recovery, or after a day of trying. */
export async function forgetEnded(db: Sql): Promise<void> {
  await db.query(
    `delete from queue_hub_alert
     where ended_at is not null and (told = '{}' or ended_at < queue_hub_now() - interval '1 day')`,
  )
}
