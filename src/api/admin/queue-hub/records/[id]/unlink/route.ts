import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import type { RecordResponse } from "../../../../../../types/sync"
import { unlinkRecord } from "../../../../../../flows/records/resolve"
import { syncService } from "../../../../../../modules/sync"
import { actorOf } from "../../../actor"
import { recordResponse } from "../../present"

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<RecordResponse>,
): Promise<void> {
  const record = await syncService(req.scope).getRecord(req.params.id)
  await unlinkRecord(req.scope, record, await actorOf(req))
  res.json(await recordResponse(req.scope, record.id))
}
