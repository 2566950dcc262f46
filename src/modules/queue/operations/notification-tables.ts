import type { Sql } from "../database"
import { processWide } from "../process-wide"

export interface StoredNotification {
  id: string
  data: unknown
}

/**
 * What the queue needs from the store's notifications, and Medusa's notification service does not
 * offer. It is handed in, because the queue knows none of Medusa's tables.
 */
export interface NotificationTables {
  /** The id of the provider that delivers on this channel, if there is one. */
  findProvider(db: Sql, channel: string): Promise<string | undefined>
  /** The template's notifications whose data, as lower-case JSON, matches one of the LIKE patterns. */
  search(db: Sql, template: string, patterns: string[]): Promise<StoredNotification[]>
  replaceData(db: Sql, notification: StoredNotification): Promise<void>
}

const registered = processWide<{ tables?: NotificationTables }>(
  Symbol.for("queue-hub.notification-tables"),
  {},
)

export function registerNotificationTables(tables: NotificationTables): void {
  registered.tables = tables
}

export function notificationTables(): NotificationTables {
  if (registered.tables) return registered.tables
  throw new Error(
    "Queue Hub's workflows are not loaded. Is it listed under plugins in medusa-config?",
  )
}
