import { createStep, when, type WorkflowData } from "@medusajs/framework/workflows-sdk"
import type { MappingKind } from "../../connectors/contract"
import { restartStockRefresh } from "../../flows/stock/feeds"
import { syncService } from "../../modules/sync"
import { releaseLocationsStep } from "../steps/release-locations"

interface ChangedMappings {
  connection_id: string
  kinds: MappingKind[]
}

/** Reading all stock once more does no harm, so this needs no undoing. */
const restartStockRefreshStep = createStep(
  "queue-hub-restart-stock-refresh",
  async ({ connection_id, kinds }: ChangedMappings, { container }) => {
    if (kinds.includes("location") || kinds.includes("sku"))
      await restartStockRefresh(syncService(container), connection_id)
  },
)

/**
 * The last steps of every workflow that changes mappings. They make stock follow the change at the
 * next sweep, instead of the next day.
 */
export function refreshStockSteps(
  connection_id: WorkflowData<string> | string,
  kinds: WorkflowData<MappingKind[]> | MappingKind[],
): void {
  when("a-location-changed", { kinds }, (changed) => changed.kinds.includes("location")).then(
    () => {
      releaseLocationsStep({ connection_id })
    },
  )
  restartStockRefreshStep({ connection_id, kinds })
}
