import type { Sql } from "../database"
import type { RegisteredJobType } from "../registry"
import type { Home } from "./home"
import type { LoopNotes } from "./loops"

/** What the hub remembers about itself, apart from settings. */
interface Facts {
  home: Home
  queue_key: { hash: string }
  cron: true
  /** `pile` is the group whose hourly limit the alert used; see `limitGroupOf`. */
  alerts_sent: { pile: string; at: number }[]
  /** Noted by each alert check that saw everything. */
  alerts_checked: true
  loops: LoopNotes
  /** Noted when a process starts after none has run for a while. */
  restarted: true
  /** For the command line, which loads none of the store's code. */
  job_types: Pick<RegisteredJobType, "name" | "label" | "queue" | "max_attempts">[]
}

export async function readFact<Name extends keyof Facts>(
  db: Sql,
  name: Name,
): Promise<{ value: Facts[Name]; noted_at: string } | undefined> {
  const [fact] = await db.query<{ value: Facts[Name]; noted_at: string }>(
    "select value, noted_at from queue_hub_fact where name = $1",
    [name],
  )
  return fact
}

export async function noteFact<Name extends keyof Facts>(
  db: Sql,
  name: Name,
  value: Facts[Name],
): Promise<void> {
  await db.query(
    `insert into queue_hub_fact values ($1, $2, queue_hub_now())
     on conflict (name) do update set value = excluded.value, noted_at = excluded.noted_at`,
    [name, JSON.stringify(value)],
  )
}
