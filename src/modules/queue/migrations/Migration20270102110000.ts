import { Migration } from "@medusajs/framework/mikro-orm/migrations"
import * as previous from "../snapshots/functions-1"
import * as functions from "../snapshots/functions-2"

/** In 0.1.0 these waited with `after`, and a hook revived them when an awaited job was skipped. */
const SYNC_JOB = "(type like 'sync.%' or type like 'import.%')"

/** Lets a handler wait for other jobs. */
export class Migration20270102110000 extends Migration {
  override async up(): Promise<void> {
    this.addSql(previous.drop)
    this.addSql(`
      -- True for a handler's wait, which goes on when the awaited job is skipped.
      alter table queue_hub_dependency add column accepts_skip boolean not null default false;
      update queue_hub_dependency set accepts_skip = true
        where job_id in (select id from queue_hub_live_job where ${SYNC_JOB});

      -- The process ended before the hook could revive these.
      update queue_hub_live_job set status = 'pending', error = null, finished_at = null
        where status = 'dead' and ${SYNC_JOB} and error ->> 'cause' = 'a job that it waited for was skipped';

      update queue_hub_live_job set error = error || jsonb_build_object('code', 'awaited_job_' || ending)
        from unnest(array['skipped', 'deleted', 'archived']) ending
        where status = 'dead' and error ->> 'cause' = 'a job that it waited for was ' || ending;
    `)
    this.addSql(functions.install)
  }

  override async down(): Promise<void> {
    this.addSql(functions.drop)
    this.addSql("alter table queue_hub_dependency drop column accepts_skip")
    this.addSql(previous.install)
  }
}
