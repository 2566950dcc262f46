import type { MedusaContainer } from "@medusajs/framework/types"
import { MedusaError } from "@medusajs/framework/utils"
import { restartStockRefresh } from "../../flows/stock/feeds"
import { syncService } from "../../modules/sync"
import type { Mapping } from "../../modules/sync/types"
import type { SetMappingBody } from "../../types/sync"
import { singleStepWorkflow } from "../single-step"

/** Stock follows a changed mapping at the next sweep, rather than the next day. */
export async function refreshStock(
  container: MedusaContainer,
  connection_id: string,
  kind: string,
): Promise<void> {
  const sync = syncService(container)
  if (kind === "location") await sync.releaseLocations(connection_id)
  if (kind === "location" || kind === "sku") await restartStockRefresh(sync, connection_id)
}

export const setMappingWorkflow = singleStepWorkflow(
  "queue-hub-set-mapping",
  async (input: SetMappingBody & { connection_id: string }, container): Promise<Mapping> => {
    const sync = syncService(container)
    await sync.getConnection(input.connection_id)
    const { label = input.key, remote_label = input.remote_id } = input
    const mapping = await sync.setMapping({ ...input, label, remote_label })
    await refreshStock(container, input.connection_id, input.kind)
    return mapping
  },
)

export const deleteMappingWorkflow = singleStepWorkflow(
  "queue-hub-delete-mapping",
  async (key: { connection_id: string; id: string }, container): Promise<void> => {
    const sync = syncService(container)
    const [mapping] = await sync.listQueueHubMappings(key)
    if (!mapping)
      throw new MedusaError(MedusaError.Types.NOT_FOUND, `Mapping with id: ${key.id} was not found`)
    await sync.deleteQueueHubMappings(mapping.id)
    await refreshStock(container, key.connection_id, mapping.kind)
  },
)
