import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { queueService } from "../../../../../modules/queue"
import type { QueueKeyResponse, QueueKeyStatusResponse } from "../../../../../types/operations"

export async function GET(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<QueueKeyStatusResponse>,
): Promise<void> {
  res.json(await queueService(req.scope).operations.queueKeyStatus())
}

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<QueueKeyResponse>,
): Promise<void> {
  const queue_key = await queueService(req.scope).operations.generateQueueKey()
  res.set("cache-control", "no-store").json({ queue_key })
}
