import { Migration } from "@medusajs/framework/mikro-orm/migrations"

/** Keeps the result of each erasure, and the connections that were removed, which an erasure must name. */
export class Migration20270102114044 extends Migration {
  override async up(): Promise<void> {
    this.addSql(`
      create table queue_hub_removed_connection (
        id text primary key,
        name text not null,
        connector text not null,
        added_at timestamptz not null,
        removed_at timestamptz not null default now()
      );

      create table queue_hub_erasure_result (id text primary key, result json not null);
    `)
  }

  override async down(): Promise<void> {
    this.addSql("drop table queue_hub_removed_connection, queue_hub_erasure_result")
  }
}
