import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { getTask } from "../../../../../flows/batches"
import type { TaskResponse } from "../../../../../types/tasks"

export async function GET(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<TaskResponse>,
): Promise<void> {
  res.json({ task: await getTask(req.scope, req.params.id) })
}
