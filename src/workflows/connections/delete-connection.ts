import { createStep, createWorkflow } from "@medusajs/framework/workflows-sdk"
import { queueService } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import { requireConnectionStep } from "../steps/require-connection"
import { updateQueueStep } from "../steps/update-queue"

interface Input {
  id: string
  actor: string
}

const deleteConnectionStep = createStep(
  "queue-hub-delete-connection-rows",
  (id: string, { container }) => syncService(container).removeConnection(id),
)

/** The ledger cannot be brought back, so a failure here is retried instead of undone. */
const deleteQueueStep = createStep(
  { name: "queue-hub-delete-queue", maxRetries: 3 },
  ({ id, actor }: Input, { container }) => queueService(container).deleteQueue(id, actor),
)

/** Removes a connection with its ledger, mappings, queue and unfinished jobs. */
export const deleteConnectionWorkflow = createWorkflow(
  "queue-hub-delete-connection",
  (input: Input) => {
    requireConnectionStep(input.id)
    // No job may start while its record is being deleted.
    updateQueueStep({ id: input.id, changes: { paused: true } })
    deleteConnectionStep(input.id)
    deleteQueueStep(input)
  },
)
