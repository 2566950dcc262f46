import { plpgsql } from "./define"

/** Durations are counted in buckets, each this much wider than the last. */
export const BUCKET_GROWTH = 1.25

export const BUCKET = `floor(ln(duration_ms + 1) / ln(${BUCKET_GROWTH}::float8))`

/**
 * Unless an outcome has a run key of its own (`stretch`), a run is one queue's work in one quarter of an hour, across
 * all processes. Its id is a hash, so that an attempt can name it without locking its row.
 */
export const RUN_ID = `hashtextextended(queue, hashtextextended(coalesce(stretch, trigger),
  case when stretch is null then floor(date_part('epoch', v_now) / 900)::bigint else 0 end)) & (1::bigint << 48) - 1`

const COUNTS = `sum(count * (outcome = 'succeeded')::int),
  sum(count * (cause is not null)::int),
  sum(count * (outcome = 'skipped')::int)`

const ADD_COUNTS = `succeeded = r.succeeded + excluded.succeeded,
  failed = r.failed + excluded.failed,
  skipped = r.skipped + excluded.skipped`

/** Adds to the runs and the hour's roll-up. Workers share these rows, so it comes last. */
export const record = plpgsql(
  "queue_hub_record",
  "(p_tallies queue_hub_tally[]) returns void",
  `declare
    v_now timestamptz := queue_hub_now();
  begin
    insert into queue_hub_run as r (id, queue, trigger, started_at, ended_at, succeeded, failed, skipped, errors)
    select run_id, queue, trigger, min(started_at), v_now, ${COUNTS},
      (array_remove(array_agg(distinct cause), null))[:10]
    from unnest(p_tallies) group by 1, 2, 3 order by 1
    on conflict (id) do update set ${ADD_COUNTS},
      started_at = least(r.started_at, excluded.started_at),
      ended_at = greatest(r.ended_at, excluded.ended_at),
      errors = array(select distinct unnest(r.errors || excluded.errors) limit 10);

    insert into queue_hub_rollup as r (hour, queue, bucket, succeeded, failed, skipped, total_ms)
    select date_trunc('hour', v_now, 'UTC'), queue, bucket, ${COUNTS}, sum(total_ms)
    from unnest(p_tallies) where outcome <> 'interrupted' group by 2, 3 order by 2, 3
    on conflict (hour, queue, bucket) do update set ${ADD_COUNTS}, total_ms = r.total_ms + excluded.total_ms;

    update queue_hub_queue set setbacks = 0, strikes = '{}' where id = any(array(
      select id from queue_hub_queue
      where id = any(array(select queue from unnest(p_tallies) where outcome = 'succeeded'))
        and (setbacks > 0 or strikes <> '{}')
      for no key update skip locked
    ));
  end`,
)
