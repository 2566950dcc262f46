import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import type { TestAlertResponse } from "../../../../../types/operations"
import { queueService } from "../../../../../modules/queue"

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<TestAlertResponse>,
): Promise<void> {
  res.json({ deliveries: await queueService(req.scope).operations.sendTestAlert() })
}
