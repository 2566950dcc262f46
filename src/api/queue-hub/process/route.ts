import type { MedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { z } from "@medusajs/framework/zod"
import { queueService } from "../../../modules/queue"
import { validate } from "../../../modules/queue/validate"
import type { CronResponse } from "../../../types/operations"
import { answerCron } from "../../../workflows/operations/cron"
import { text } from "../../admin/queue-hub/query-values"

const Cron = z
  .strictObject({ queue: text, type: text, limit: z.coerce.number().int().min(1) })
  .partial()

export async function POST(req: MedusaRequest, res: MedusaResponse<CronResponse>): Promise<void> {
  const input = validate(Cron, { ...req.query, ...Object(req.body) }, "request")
  res.json(await answerCron(queueService(req.scope), input))
}
