import type { EntityDefinition } from "../records/entity"
import { importOrder } from "./import-order"
import { lastImportPoll, scheduleImport } from "./passes"

/** An order of another shop. Its `local_id` is the id that it has there. */
export const importEntity: EntityDefinition = {
  name: "import",
  jobType: { kind: "import", label: "Order import", priority: 4 },
  switches: ["import"],
  itemType: "import",
  title: (number) => `Import order #${number}`,
  isSupportedBy: ({ source }) => !!source,
  pull: importOrder,
  ownPoll: { schedule: scheduleImport, lastFinished: lastImportPoll },
  skipCovers: "one_change_once_synced",
  // A shop's ids are plain numbers, which another app's jobs may use too.
  relationOf: ({ id }) => id,
  isPersonal: true,
}
