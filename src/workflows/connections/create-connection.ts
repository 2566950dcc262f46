import { createStep, createWorkflow } from "@medusajs/framework/workflows-sdk"
import type { NewConnection } from "../../flows/connections/prepare"
import { syncService } from "../../modules/sync"
import type { Connection } from "../../modules/sync/types"
import { updateQueueStep } from "../steps/update-queue"

const insertConnectionStep = createStep(
  "queue-hub-insert-connection",
  (connection: Connection, { container }) => syncService(container).saveConnection(connection),
)

/** Takes the result of `prepareConnection`, in which the secrets are already encrypted. */
export const createConnectionWorkflow = createWorkflow(
  "queue-hub-create-connection",
  ({ connection, concurrency }: NewConnection) => {
    // The queue comes first, so that none of the connection's jobs runs without its limit.
    updateQueueStep({ id: connection.id, changes: { label: connection.name, concurrency } })
    insertConnectionStep(connection)
  },
)
