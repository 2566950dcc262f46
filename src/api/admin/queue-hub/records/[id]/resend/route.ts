import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import type { RecordResponse } from "../../../../../../types/sync"
import { resendRecordWorkflow } from "../../../../../../workflows/sync/records"
import { actorOf } from "../../../actor"
import { recordResponse } from "../../present"

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<RecordResponse>,
): Promise<void> {
  const input = { id: req.params.id, actor: await actorOf(req) }
  await resendRecordWorkflow(req.scope).run({ input })
  res.json(await recordResponse(req.scope, input.id))
}
