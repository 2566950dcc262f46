import { createStep } from "@medusajs/framework/workflows-sdk"
import { syncService } from "../../modules/sync"

/** Fails with "not found" if there is no such connection. */
export const requireConnectionStep = createStep(
  "queue-hub-require-connection",
  async (id: string, { container }) => {
    await syncService(container).getConnection(id)
  },
)
