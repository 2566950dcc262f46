import type { SqlFunction } from "./define"

export const NOTIFY_CHANNEL = "queue_hub"
export const SETTINGS_CHANGED = "settings"

/** The advisory lock under which a wait is checked for cycles. Two checks at once could each miss the other's half. */
export const CYCLE_CHECK_LOCK = "hashtext('queue_hub'), 1"

export const TYPES = `
  create type queue_hub_new_job as (
    id bigint, type text, queue text, priority smallint, own_priority boolean, payload text,
    key text, lane text, after bigint[], run_at timestamptz, bulk boolean, revive boolean,
    item_type text, relation_id text, reference text, title text
  );
  create type queue_hub_tally as (
    run_id bigint, queue text, trigger text, outcome text, cause text, bucket smallint,
    count integer, total_ms bigint, started_at timestamptz
  )`

export const DROP_TYPES = "drop type if exists queue_hub_new_job, queue_hub_tally"

/** The one clock of the queue. The test helpers replace it to move time. */
export function clockSource(offsetSeconds: number): string {
  return `create or replace function queue_hub_now() returns timestamptz language sql stable
    as 'select statement_timestamp() + make_interval(secs => ${offsetSeconds})'`
}

export const clock: SqlFunction = { name: "queue_hub_now", source: clockSource(0) }

/** The columns of `JobInfo`, from either table of jobs. */
export const JOB_INFO = `id::text, type, queue, priority, key, lane, item_type, relation_id,
  attempts, payload`

/** The columns of `ClaimedJob`, but for the lease, which its claimer chose. */
export const CLAIMED_JOB = `${JOB_INFO}, bulk, alone, lost_leases`

/** The same as one array per column, which becomes JSON in a third of the time that rows take. */
export const CLAIMED_COLUMNS = CLAIMED_JOB.replaceAll(/(\w+)(::\w+)?/g, "array_agg($1) as $1")

/** The columns that a job keeps as it moves between the two tables. */
export const KEPT_COLUMNS = `id, created_at, started_at, executions, priority, own_priority, bulk,
  type, queue, key, lane, item_type, relation_id, reference, title, payload`
