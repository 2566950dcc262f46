import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import type { MedusaContainer } from "@medusajs/framework/types"
import { z } from "@medusajs/framework/zod"
import { goLive, listRestoreChecks } from "../../../../flows/restore"
import { queueService } from "../../../../modules/queue"
import type { GoLiveResponse, LiveResponse } from "../../../../types/operations"
import { actorOf } from "../actor"
import { parseBody, withFieldErrors } from "../parse"

const DeclareLive = z.strictObject({
  confirm: z.literal(true, "Send true to confirm that this is the live store, and no copy of it"),
})

async function describeLive(container: MedusaContainer): Promise<LiveResponse> {
  return {
    silence: await queueService(container).operations.silence(),
    checks: await listRestoreChecks(container),
  }
}

export async function GET(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<LiveResponse>,
): Promise<void> {
  res.json(await describeLive(req.scope))
}

export const POST = withFieldErrors(async function (
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<GoLiveResponse>,
): Promise<void> {
  parseBody(req, DeclareLive)
  const warnings = await goLive(req.scope, await actorOf(req))
  res.json({ ...(await describeLive(req.scope)), warnings })
})
