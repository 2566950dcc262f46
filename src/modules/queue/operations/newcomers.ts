import { randomUUID } from "node:crypto"
import { setTimeout as sleep } from "node:timers/promises"
import type { Sql } from "../database"

// A process at an unknown address cannot tell the live database from a physical copy of it. So it
// leaves a request in the database, which a process at a known address answers. On a copy, nobody
// does. Watching for heartbeats would not do: a replica receives those until it is promoted.

/** A worker answers within a second, and a server within five. */
const FIRST_WAIT_MS = 8000
const LOOK_EVERY_MS = 250

/** Each request is a fact, whose value says whether it was answered. */
const IS_REQUEST = "name like 'newcomer:%'"
const IS_UNANSWERED = `${IS_REQUEST} and value = 'false'`

export const HAS_NEWCOMERS = `exists (select from queue_hub_fact where ${IS_UNANSWERED})`

/** Call it only where the store is live. */
export async function admitNewcomers(db: Sql): Promise<void> {
  await db.query(`update queue_hub_fact set value = 'true' where ${IS_UNANSWERED}`)
}

/** This process's request to be taken for a part of the live store. */
export class Admission {
  private readonly request = `newcomer:${randomUUID()}`
  private firstWait?: Promise<void>

  /** Only the first call waits for an answer. The request stays, so a later one counts too. */
  async isGranted(db: Sql): Promise<boolean> {
    // A fault that lasts is thrown by the call below.
    await (this.firstWait ??= this.waitForAnswer(db).catch(() => {}))
    return this.ask(db)
  }

  private async waitForAnswer(db: Sql): Promise<void> {
    await db.query(
      `delete from queue_hub_fact where ${IS_REQUEST} and noted_at < queue_hub_now() - interval '1 day'`,
    )
    const deadline = performance.now() + FIRST_WAIT_MS
    while (!(await this.ask(db)) && performance.now() < deadline) await sleep(LOOK_EVERY_MS)
  }

  private async ask(db: Sql): Promise<boolean> {
    const [answer] = await db.query<{ value: boolean }>(
      `with asked as (
         insert into queue_hub_fact values ($1, 'false', queue_hub_now()) on conflict (name) do nothing
       ) select value from queue_hub_fact where name = $1`,
      [this.request],
    )
    return answer?.value ?? false
  }
}
