import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { z } from "@medusajs/framework/zod"
import { erasureEmail } from "../../../../modules/sync/erasure-email"
import type { ErasureResponse } from "../../../../types/operations"
import { eraseByEmail } from "../../../../flows/erasure"
import { actorOf } from "../actor"
import { parseBody } from "../parse"

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<ErasureResponse>,
): Promise<void> {
  const { email } = parseBody(req, z.strictObject({ email: erasureEmail }))
  res.json({ erasure: await eraseByEmail(req.scope, email, await actorOf(req)) })
}
