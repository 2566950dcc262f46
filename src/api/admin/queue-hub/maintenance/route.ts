import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { queueService } from "../../../../modules/queue"
import type { MaintenanceResponse } from "../../../../types/operations"

/** Maintenance that takes longer carries on after the reply. */
const REPLY_WITHIN_SECONDS = 15

export async function GET(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<MaintenanceResponse>,
): Promise<void> {
  res.json({ tasks: await queueService(req.scope).operations.listMaintenance() })
}

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<MaintenanceResponse>,
): Promise<void> {
  await queueService(req.scope).operations.maintain({ all: true, seconds: REPLY_WITHIN_SECONDS })
  await GET(req, res)
}
