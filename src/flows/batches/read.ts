import type { MedusaContainer } from "@medusajs/framework/types"
import { MedusaError } from "@medusajs/framework/utils"
import { type Failure, type QueueModuleService, queueService } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import type { TaskFilter, TaskRow } from "../../modules/sync/tasks"
import type { Job } from "../../types/queue-api"
import type { BulkTask } from "../../types/tasks"

const JOB_REMOVED: Failure = {
  kind: "unknown",
  message: "Its batch job was removed or set to done before it ran",
  cause: "the batch job was removed",
  remedy: "Resume the task, or cancel it.",
}

function condition(
  task: TaskRow,
  job: Job | undefined,
): Pick<BulkTask, "state" | "error" | "waiting"> {
  if (task.finished_at)
    return { state: task.cancelled_by ? "cancelled" : "completed", error: null, waiting: null }
  if (!job || job.archived_at || job.status === "skipped")
    return { state: "halted", error: job?.error ?? JOB_REMOVED, waiting: null }
  const state = job.status === "dead" ? "halted" : "running"
  return { state, error: job.status === "completed" ? null : job.error, waiting: job.waiting }
}

/** Whether a task runs or has halted is read from its job, so the two cannot disagree. */
export async function describeTasks(
  queue: QueueModuleService,
  rows: TaskRow[],
): Promise<BulkTask[]> {
  const ids = rows.flatMap(({ job_id, finished_at }) => (job_id && !finished_at ? [job_id] : []))
  const { jobs } = ids.length
    ? await queue.searchJobs({ ids }, { limit: ids.length })
    : { jobs: [] }
  return rows.map((row) => {
    const { batch: _batch, bulk: _bulk, created_at, finished_at, ...task } = row
    const job = jobs.find(({ id }) => id === row.job_id)
    return {
      ...task,
      ...condition(row, job),
      created_at: created_at.toISOString(),
      finished_at: finished_at?.toISOString() ?? null,
    }
  })
}

export async function listTasks<Params = unknown, Cursor = unknown>(
  container: MedusaContainer,
  filter: TaskFilter,
  page?: { limit?: number; offset?: number },
): Promise<{ tasks: BulkTask<Params, Cursor>[]; count: number }> {
  const { rows, count } = await syncService(container).tasks.search(filter, page)
  const tasks = await describeTasks(queueService(container), rows)
  return { tasks: tasks as BulkTask<Params, Cursor>[], count }
}

export async function getTask<Params = unknown, Cursor = unknown>(
  container: MedusaContainer,
  id: string,
): Promise<BulkTask<Params, Cursor>> {
  const row = await syncService(container).tasks.find(id)
  if (!row) throw new MedusaError(MedusaError.Types.NOT_FOUND, `Task with id: ${id} was not found`)
  const [task] = await describeTasks(queueService(container), [row])
  return task as BulkTask<Params, Cursor>
}
