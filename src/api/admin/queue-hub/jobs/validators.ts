import { z } from "@medusajs/framework/zod"
import { priority } from "../../../../modules/queue/settings"
import { JOB_ACTIONS, JOB_STATUSES } from "../../../../modules/queue/types"
import { jobId, storableText } from "../../../../modules/queue/validate"
import { dateRange, flag, listOf, page, text } from "../query-values"

const jobFilter = z.strictObject({
  q: text.optional(),
  status: listOf(z.enum(JOB_STATUSES)),
  queue: listOf(text),
  type: listOf(text),
  item_type: listOf(text),
  relation_id: listOf(text),
  cause: text.optional(),
  run_id: jobId.optional(),
  created_at: dateRange.optional(),
  finished_at: dateRange.optional(),
  archived: flag.optional(),
})

export const ListJobs = jobFilter.extend(page)

export const ActOnJobs = z
  .strictObject({
    action: z.enum(JOB_ACTIONS),
    ids: z.array(jobId).min(1).max(10_000).optional(),
    filter: jobFilter.optional(),
    reason: storableText.trim().max(1000).optional(),
    priority: priority.optional(),
    dry_run: z.boolean().optional(),
  })
  .refine(({ ids, filter }) => !ids !== !filter, {
    path: ["ids"],
    message: "Give either ids or filter",
  })
  .refine((body) => body.action !== "priority" || body.priority, {
    path: ["priority"],
    message: "The priority action needs a priority",
  })
