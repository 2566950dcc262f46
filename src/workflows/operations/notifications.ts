import { medusaNotificationTables } from "../../medusa/notifications"
import { registerNotificationTables } from "../../modules/queue"

// Medusa loads this folder in every process, so this runs before any alert or erasure.
registerNotificationTables(medusaNotificationTables)
