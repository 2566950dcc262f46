import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { actOnProblem } from "../../../../../flows/records/problems"
import { actorOf } from "../../actor"
import { parseBody } from "../../parse"
import { ActOnProblem } from "../validators"

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<{ count: number }>,
): Promise<void> {
  const body = parseBody(req, ActOnProblem)
  res.json({ count: await actOnProblem(req.scope, body, await actorOf(req)) })
}
