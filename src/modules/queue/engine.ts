import type { Logger, MedusaContainer } from "@medusajs/framework/types"
import type { Database } from "./database"
import type { Site } from "./operations/home"
import type { Admission } from "./operations/newcomers"
import type { Settings } from "./settings"

/** What the parts of the queue work with. */
export interface Engine {
  db: Database
  /** The settings where nothing is stored. */
  defaults: Settings
  site: Site
  admission: Admission
  /** The app's container, for handlers, hooks and probes. */
  container: MedusaContainer
  logger: Pick<Logger, "warn" | "error">
  emit(name: string, data: Record<string, unknown>): Promise<void>
}
