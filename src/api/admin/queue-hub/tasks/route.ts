import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { z } from "@medusajs/framework/zod"
import { listTasks } from "../../../../flows/batches"
import type { TasksResponse } from "../../../../types/tasks"
import { parseQuery } from "../parse"
import { flag, listOf, page, text } from "../query-values"

const ListTasks = z.strictObject({
  connection_id: text.optional(),
  kind: listOf(text),
  unfinished: flag.optional(),
  ...page,
})

export async function GET(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<TasksResponse>,
): Promise<void> {
  const { limit, offset, ...filter } = parseQuery(req, ListTasks)
  res.json({ ...(await listTasks(req.scope, filter, { limit, offset })), limit, offset })
}
