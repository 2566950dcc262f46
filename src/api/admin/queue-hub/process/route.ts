import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import type { ProcessResponse } from "../../../../types/queue-api"
import { queueService } from "../../../../modules/queue"
import { processNow } from "../process-now"

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<ProcessResponse>,
): Promise<void> {
  res.json({ processed: await processNow(queueService(req.scope), {}) })
}
