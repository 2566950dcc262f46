import { Cron } from "croner"
import type { Engine } from "../engine"
import { registry } from "../registry"
import { type Settings, zoneOf } from "../settings"
import { enqueue } from "../store/enqueue"

/** A job with this key merges with the scheduled run of its type. */
export const RECURRING_KEY = "recurring"

/** By job type: its schedule and time zone. When either changes, its next time is worked out anew. */
export function recurringRules({ time_zone }: Settings): Record<string, string> {
  const recurring = [...registry.types.values()].filter(({ schedule }) => schedule)
  return Object.fromEntries(
    recurring.map(({ name, schedule }) => [name, `${schedule} ${time_zone}`]),
  )
}

/**
 * Enqueues each recurring job that is due. Moving its next time and enqueueing share a transaction,
 * so it fires once however many processes run. Times missed while none ran make one job.
 */
export async function fireRecurringJobs(engine: Engine, settings: Settings): Promise<void> {
  const outdated = await engine.db.query<{ type: string; rule: string; due: boolean; now: string }>(
    `select r.key as type, r.value as rule, coalesce(s.next_at <= now, false) as due, now
     from queue_hub_now() now, json_each_text($1) r left join queue_hub_schedule s on s.type = r.key
     where (s.next_at > now and s.rule = r.value) is not true`,
    [recurringRules(settings)],
  )
  for (const { type, rule, due, now } of outdated) {
    const cron = new Cron(registry.types.get(type)?.schedule as string, {
      timezone: zoneOf(settings),
    })
    await engine.db.transaction(async (sql) => {
      const moved = await sql.query(
        `insert into queue_hub_schedule as s values ($1, $2, coalesce($3::timestamptz, 'infinity'))
         on conflict (type) do update set rule = excluded.rule, next_at = excluded.next_at
         where (s.next_at <= $4) = $5 returning type`,
        [type, rule, cron.nextRun(new Date(now)), now, due],
      )
      if (!moved.length || !due) return
      const { jobs } = await enqueue(engine, [{ type, key: RECURRING_KEY }], sql)
      // The schedule outranks the backoff of an earlier run that failed.
      await sql.query(
        "update queue_hub_live_job set run_at = $2, due = true where id = $1 and status = 'failed'",
        [jobs[0].id, now],
      )
    })
  }
}
