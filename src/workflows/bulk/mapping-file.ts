import { sessionFor } from "../../flows/connections/session"
import { planImport } from "../../flows/mappings/files"
import { syncService } from "../../modules/sync"
import type { MappingImport } from "../../types/reports"
import { singleStepWorkflow } from "../single-step"
import { refreshStock } from "../sync/mappings"

interface Input {
  connection_id: string
  text: string
  dry_run: boolean
}

/** Sets all of a file's mappings, or none if any row is at fault. It removes no mapping. */
export const importMappingsWorkflow = singleStepWorkflow(
  "queue-hub-import-mappings",
  async ({ connection_id, text, dry_run }: Input, container): Promise<MappingImport> => {
    const plan = await planImport(await sessionFor(container, connection_id), text)
    if (dry_run || !plan.isSound) return plan.summary(false)
    await syncService(container).setMappings(connection_id, plan.changes)
    for (const kind of new Set(plan.changes.map((change) => change.kind)))
      await refreshStock(container, connection_id, kind)
    return plan.summary(true)
  },
)
