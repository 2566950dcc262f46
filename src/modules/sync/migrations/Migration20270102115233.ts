import { Migration } from "@medusajs/framework/mikro-orm/migrations"

/** What staff did in an ERP before the upgrade was dealt with by hand, so it is not followed now. */
export class Migration20270102115233 extends Migration {
  override async up(): Promise<void> {
    this.addSql(
      "alter table queue_hub_connection add follows_since timestamptz not null default now()",
    )
  }

  override async down(): Promise<void> {
    this.addSql("alter table queue_hub_connection drop follows_since")
  }
}
