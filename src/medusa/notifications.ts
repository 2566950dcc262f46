import type { NotificationTables, StoredNotification } from "../modules/queue"

/**
 * Medusa's public notification service cannot list providers, search a notification's data or
 * change it. `doctor` also asks for the providers without booting the store.
 */
export const medusaNotificationTables: NotificationTables = {
  async findProvider(db, channel) {
    const [provider] = await db.query<{ id: string }>(
      "select id from notification_provider where is_enabled and $1 = any(channels) and deleted_at is null",
      [channel],
    )
    return provider?.id
  },

  async search(db, template, patterns) {
    // A store can do without the notification module.
    const [{ installed }] = await db.query<{ installed: boolean }>(
      "select to_regclass('notification') is not null as installed",
    )
    if (!installed) return []
    return db.query<StoredNotification>(
      "select id, data from notification where template = $1 and lower(data::text) like any($2::text[])",
      [template, patterns],
    )
  },

  async replaceData(db, { id, data }) {
    await db.query("update notification set data = $2 where id = $1", [id, data])
  },
}
