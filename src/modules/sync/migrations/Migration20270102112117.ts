import { Migration } from "@medusajs/framework/mikro-orm/migrations"

const PULLED = "('remote_shipments', 'remote_status', 'import')"
const SWEPT_TABLES = `array['order', 'order_address', 'payment', 'capture', 'refund', 'fulfillment',
  'fulfillment_label', 'customer', 'customer_address', 'inventory_item', 'inventory_level']`

// An erasure replaces any word of a sentence that was also the person's name, such as "An". So the
// stored sentence is used as the pattern, with a wildcard for each word that it has lost.
const reads = (column: string, sentence: string): string =>
  `'${sentence}' like replace(replace(${column}, '\\', ''), '[erased]', '%')`

/** Gives records explicit states and reason codes, and connections the time of their scope's last change. */
export class Migration20270102112117 extends Migration {
  override async up(): Promise<void> {
    this.addSql(`
      alter table queue_hub_connection add scope_changed_at timestamptz(3) not null default now();
      update queue_hub_connection set scope_changed_at = updated_at;

      alter table queue_hub_cursor
        alter at drop not null,
        add position jsonb,
        add moved_at timestamptz not null default now(),
        add revision integer not null default 0,
        add scope_changed_at timestamptz(3);
      -- A full refresh of stock kept its place in its job, so it starts again.
      delete from queue_hub_cursor where name = 'all_stock';
      update queue_hub_cursor set scope_changed_at = c.scope_changed_at
        from queue_hub_connection c where c.id = connection_id;
      -- A sweep that was catching up leaves the rest to the full pass, which begins by itself.
      insert into queue_hub_cursor (connection_id, name, at, scope_changed_at)
        select id, swept.name, scope_changed_at, scope_changed_at from queue_hub_connection, unnest(${SWEPT_TABLES}) swept (name)
        on conflict (connection_id, name) do update set at = greatest(queue_hub_cursor.at, excluded.at);

      alter table queue_hub_record
        add origin text not null default 'store',
        add link text,
        add reason text,
        add notes jsonb not null default '{}';
      alter table queue_hub_record rename link_only to must_link;

      update queue_hub_record set error = error || '{"code": "goods_left_unsent"}'
        where entity = 'fulfillment'
          and ${reads("error ->> 'cause'", "goods left for an order that is not sent")};

      update queue_hub_record r set
        origin = case
          when entity in ${PULLED} then 'remote'
          when entity = 'inventory' and sent is null and intent is null and c.connector <> 'webhook' then 'remote'
          else 'store' end,
        link = case
          when not linked then
            case when remote is not null and entity not in ${PULLED} and (sent is not null or intent is not null or entity <> 'inventory')
              then 'created' end
          when entity = 'customer' then case when must_link then 'adopted' else 'linked' end
          when entity = 'order' and remote ->> 'id' = local_id then 'assumed'
          when entity = 'order' and handover is not null then 'adopted'
          else 'linked' end,
        must_link = must_link and entity = 'order',
        reason = case
          when state = 'synced' then null
          when state = 'failed' and skipped_by is not null then 'changed_after_skip'
          when state = 'failed' then coalesce(error ->> 'code', error ->> 'kind', 'unknown')
          when state = 'pending' then case when error is null then 'queued' else 'retrying' end
          when skipped_by is not null then 'by_person'
          when ${reads("skip_reason", "Its latest change waits until order sync is on")} then 'switched_off'
          when ${reads("skip_reason", "Its order was skipped")} then 'order_skipped'
          when ${reads("skip_reason", "The customer was deleted or erased")}
            or ${reads("skip_reason", "Its customer was erased")} then 'customer_erased'
          when ${reads("skip_reason", "It no longer exists in the store")}
            or ${reads("skip_reason", "Its order was deleted from the store")} then 'gone_from_store'
          when ${reads("skip_reason", "It was cancelled before it was sent")} then 'canceled_before_sent'
          when entity = 'order' then 'out_of_scope'
          when entity = 'customer' then 'account_unconfirmed'
          when entity = 'status' then 'status_unmapped'
          when entity = 'remote_shipments' then 'nothing_shipped'
          when entity = 'inventory' then
            case when skip_reason like 'None of %' then 'location_not_owned' else 'not_stocked_in_remote' end
          when entity = 'import' then
            case when skip_reason like 'Another %' then 'imported_elsewhere' else 'gone_from_remote' end
          else 'booked_elsewhere' end,
        notes = jsonb_strip_nulls(case entity
          when 'remote_shipments' then jsonb_build_object('shipments', sent)
          when 'remote_status' then jsonb_build_object('canceled_in_remote', sent -> 'canceled')
          when 'import' then jsonb_build_object(
            'waived_checks', sent -> 'waived', 'buyer_digest', sent -> 'buyer', 'buyer_erased', sent -> 'erased')
          else '{}' end),
        sent = case when entity not in ${PULLED} then sent end
      from queue_hub_connection c where c.id = r.connection_id;

      alter table queue_hub_record drop linked;
      create index on queue_hub_record (connection_id, id) where reason = 'switched_off';

      -- The lines of a reconciliation that only wait to be sent were known by their sentence.
      update queue_hub_finding set data = data || '{"pending": true}'
        where data ->> 'reason' = 'it is waiting to be sent';
    `)
  }

  override async down(): Promise<void> {
    this.addSql(`
      alter table queue_hub_record add linked boolean not null default false;
      update queue_hub_record set
        linked = coalesce(link <> 'created', false),
        must_link = must_link or (entity = 'customer' and link is not distinct from 'adopted'),
        sent = case entity
          when 'remote_shipments' then (notes -> 'shipments')::json
          when 'remote_status' then case when notes -> 'canceled_in_remote' = 'true' then '{"canceled": true}'::json end
          when 'import' then json_strip_nulls(json_build_object(
            'waived', notes -> 'waived_checks', 'buyer', notes -> 'buyer_digest', 'erased', notes -> 'buyer_erased'))
          else sent end;
      alter table queue_hub_record drop origin, drop link, drop reason, drop notes;
      alter table queue_hub_record rename must_link to link_only;

      -- Without its cursors the sweep reads everything again, which is always safe.
      delete from queue_hub_cursor where name not in ('vanished', 'shipments', 'statuses', 'stock') or at is null;
      alter table queue_hub_cursor drop position, drop moved_at, drop revision, drop scope_changed_at, alter at set not null;
      alter table queue_hub_connection drop scope_changed_at;
    `)
  }
}
