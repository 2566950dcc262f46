import { Migration } from "@medusajs/framework/mikro-orm/migrations"
import * as functions from "../snapshots/functions-1"

const MEDUSA_TIMESTAMPS = `
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now(),
  deleted_at timestamptz`

const JOB_COLUMNS = `
  id bigint primary key,
  created_at timestamptz not null,
  run_at timestamptz not null,
  started_at timestamptz,
  finished_at timestamptz,
  attempts integer not null default 0,
  -- Every start, whether or not it spent an attempt.
  executions integer not null default 0,
  priority smallint not null,
  -- False while the job follows its type's priority.
  own_priority boolean not null,
  bulk boolean not null,
  status text not null,
  type text collate "C" not null,
  queue text collate "C" not null,
  key text collate "C",
  lane text collate "C",
  item_type text,
  relation_id text,
  reference text,
  title text,
  -- json, not jsonb, which cannot hold a NUL.
  payload json not null,
  error jsonb`

const SHARED_COLUMNS = `id, created_at, run_at, started_at, finished_at, attempts, priority, bulk,
  status, type, queue, key, lane, item_type, relation_id, reference, title, payload, error`

const searchIndexes = (table: string): string => `
  create index on ${table} (relation_id) where relation_id is not null;
  create index on ${table} (item_type, id) where item_type is not null;
  create index on ${table} (reference) where reference is not null;
  create index on ${table} using gin (queue_hub_words(error ->> 'message')) where error is not null;`

export class Migration20261231170000 extends Migration {
  override async up(): Promise<void> {
    this.addSql(`
      create function queue_hub_words(text) returns tsvector language sql immutable
        return to_tsvector('simple', regexp_replace($1, '[[:punct:]]+', ' ', 'g'));

      create sequence queue_hub_job_id;

      -- Unfinished jobs only, so that the table which workers churn stays small.
      create table queue_hub_live_job (${JOB_COLUMNS},
        -- Its place in its lane.
        position bigint not null,
        head boolean not null,
        due boolean not null,
        blockers integer not null default 0,
        ready boolean not null generated always as
          (status in ('pending', 'failed') and head and due and blockers = 0) stored,
        merged boolean not null default false,
        -- Set by a merge into a running job: one more run follows at this time.
        rerun_at timestamptz,
        lease uuid,
        lease_until timestamptz,
        lost_leases integer not null default 0,
        -- Suspected of killing its process, so it runs with nothing beside it.
        alone boolean not null default false,
        track text not null generated always as
          (case when alone then 'alone' when bulk then 'bulk' else 'live' end) stored
      ) with (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 5000);
      -- Room for the entries that a promotion and a claim add, so that neither splits a page.
      alter index queue_hub_live_job_pkey set (fillfactor = 30);
      create index on queue_hub_live_job (queue, track, priority, id) where ready;
      create index on queue_hub_live_job (run_at) where not due;
      create index on queue_hub_live_job (queue, started_at) where lease is not null;
      create index on queue_hub_live_job (lane, position) with (fillfactor = 30) where lane is not null;
      create unique index on queue_hub_live_job (type, key) where key is not null;
      -- Without it the planner expects a cause per job, and sorts them all to group them.
      create statistics queue_hub_job_causes on (error ->> 'cause') from queue_hub_live_job;
      create index on queue_hub_live_job (status, id) where status in ('failed', 'dead');
      ${searchIndexes("queue_hub_live_job")}

      create table queue_hub_finished_job (${JOB_COLUMNS},
        skipped jsonb,
        archived_at timestamptz
      );
      create index on queue_hub_finished_job (created_at, id);
      create index on queue_hub_finished_job (queue, type, id) where archived_at is null;
      create index on queue_hub_finished_job (status, id) where status <> 'completed';
      create index on queue_hub_finished_job (id) where archived_at is not null;
      ${searchIndexes("queue_hub_finished_job")}

      create view queue_hub_job as
        select ${SHARED_COLUMNS}, null::jsonb as skipped, null::timestamptz as archived_at,
          coalesce(finished_at, started_at, created_at) as updated_at, null::timestamptz as deleted_at,
          true as live
        from queue_hub_live_job
        union all
        select ${SHARED_COLUMNS}, skipped, archived_at, finished_at, null, false
        from queue_hub_finished_job;

      -- Rows that exist to be locked. Advisory locks would overflow in a bulk enqueue.
      create table queue_hub_lock (name text collate "C" primary key);

      create table queue_hub_dependency (
        job_id bigint,
        after_id bigint,
        -- How the awaited job ended; set until the waiting job has been told.
        ending text,
        primary key (job_id, after_id)
      );
      create index on queue_hub_dependency (after_id);
      create index on queue_hub_dependency (job_id) where ending is not null;

      create table queue_hub_attempt (
        job_id bigint,
        run_id bigint,
        started_at timestamptz not null,
        number integer,
        duration_ms integer,
        outcome text not null,
        result json,
        error jsonb,
        stack text,
        log json,${MEDUSA_TIMESTAMPS},
        primary key (job_id, number)
      );
      create index on queue_hub_attempt (run_id, job_id);

      create table queue_hub_action (
        id bigint primary key generated always as identity,
        -- A deletion leaves one row, without a job, for all the jobs it removed.
        job_id bigint,
        count integer not null default 1,
        action text not null,
        actor text not null,
        reason text,
        priority smallint,
        created_at timestamptz not null
      );
      create index on queue_hub_action (job_id);

      create table queue_hub_run (
        id bigint primary key,
        queue text not null,
        trigger text not null,
        started_at timestamptz not null,
        ended_at timestamptz not null,
        succeeded integer not null,
        failed integer not null,
        skipped integer not null,
        errors text[] not null,${MEDUSA_TIMESTAMPS}
      );
      create index on queue_hub_run (started_at);

      create table queue_hub_queue (
        id text primary key,
        label text,
        paused boolean not null default false,
        concurrency integer,
        rate_limit jsonb,
        hold jsonb,
        held_since timestamptz,
        probe_at timestamptz,
        resumed_at timestamptz,
        -- Since the last success: holds and failed probes, and jobs that could not reach the remote.
        setbacks integer not null default 0,
        strikes bigint[] not null default '{}',
        sampled_at timestamptz not null default '-infinity',${MEDUSA_TIMESTAMPS}
      );

      -- Recent claims on rate-limited queues.
      create table queue_hub_start (
        queue text not null,
        at timestamptz not null,
        count integer not null,
        bulk boolean not null
      );
      create index on queue_hub_start (queue, at);

      create table queue_hub_rollup (
        hour timestamptz,
        queue text,
        -- Attempts that took from 1.25^bucket - 1 ms up to the next bucket.
        bucket smallint,
        succeeded integer not null,
        failed integer not null,
        skipped integer not null,
        total_ms bigint not null,
        primary key (hour, queue, bucket)
      );
      create table queue_hub_backlog (
        hour timestamptz,
        queue text,
        waiting integer not null,
        primary key (hour, queue)
      );

      create table queue_hub_setting (name text primary key, value jsonb not null);
      create table queue_hub_schedule (type text primary key, rule text not null, next_at timestamptz not null);
      create table queue_hub_worker (id uuid primary key, seen_at timestamptz not null);

      create table queue_hub_fact (name text primary key, value jsonb not null, noted_at timestamptz not null);
      create table queue_hub_turn (
        name text primary key,
        due boolean not null,
        created_at timestamptz not null,
        taken_until timestamptz,
        ran_at timestamptz,
        count integer not null default 0,
        error text
      );
      create table queue_hub_alert (
        id uuid primary key default gen_random_uuid(),
        key text not null,
        first_seen_at timestamptz not null,
        seen_at timestamptz not null,
        -- How long it must stay unseen to be over.
        lingers interval not null,
        recovery jsonb,
        told text[] not null default '{}',
        ended_at timestamptz
      );
      create unique index on queue_hub_alert (key) where ended_at is null;

      -- Some hosts keep the cluster's identifier to themselves.
      create function queue_hub_cluster() returns text language plpgsql as $$ begin
        return (pg_control_system()).system_identifier;
      exception when insufficient_privilege or feature_not_supported or undefined_function then
        return null;
      end $$;
    `)
    this.addSql(functions.install)
  }

  override async down(): Promise<void> {
    this.addSql(functions.drop)
    this.addSql(`
      drop view queue_hub_job;
      drop table queue_hub_live_job, queue_hub_finished_job, queue_hub_lock, queue_hub_dependency,
        queue_hub_attempt, queue_hub_action, queue_hub_run, queue_hub_queue, queue_hub_start,
        queue_hub_rollup, queue_hub_backlog, queue_hub_setting, queue_hub_schedule, queue_hub_worker;
      drop table queue_hub_fact, queue_hub_turn, queue_hub_alert;
      drop function queue_hub_cluster;
      drop sequence queue_hub_job_id;
      drop function queue_hub_words;
    `)
  }
}
