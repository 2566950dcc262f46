import { createWorkflow, transform } from "@medusajs/framework/workflows-sdk"
import type { SetMappingBody } from "../../types/sync"
import { requireConnectionStep } from "../steps/require-connection"
import { saveMappingsStep } from "../steps/save-mappings"
import { refreshStockSteps } from "./refresh-stock"

export const setMappingWorkflow = createWorkflow(
  "queue-hub-set-mapping",
  (input: SetMappingBody & { connection_id: string }) => {
    requireConnectionStep(input.connection_id)
    const mappings = transform(
      input,
      ({ kind, key, remote_id, label = key, remote_label = remote_id }) => [
        { kind, key, label, remote_id, remote_label },
      ],
    )
    saveMappingsStep({ connection_id: input.connection_id, mappings })
    refreshStockSteps(input.connection_id, [input.kind])
  },
)
