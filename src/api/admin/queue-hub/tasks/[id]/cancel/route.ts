import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import type { TaskResponse } from "../../../../../../types/tasks"
import { cancelTask } from "../../../../../../flows/batches"
import { actorOf } from "../../../actor"

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<TaskResponse>,
): Promise<void> {
  res.json({ task: await cancelTask(req.scope, req.params.id, await actorOf(req)) })
}
