import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import type { ProcessResponse } from "../../../../../../types/queue-api"
import { queueService } from "../../../../../../modules/queue"
import { processNow } from "../../../process-now"

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<ProcessResponse>,
): Promise<void> {
  const queue = queueService(req.scope)
  const { id } = await queue.retrieveQueue(req.params.id)
  res.json({ processed: await processNow(queue, { queue: id }) })
}
