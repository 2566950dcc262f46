import type { MedusaContainer } from "@medusajs/framework/types"
import { setTimeout as sleep } from "node:timers/promises"
import { getTask } from "../flows/batches"
import { queueService } from "../modules/queue"
import { withRemedy } from "../modules/queue/sentence"
import type { Waiting } from "../types/queue-api"
import type { BulkTask } from "../types/tasks"
import { printable, withProgress } from "./terminal"

const POLL_MS = 500

const WAIT_REASONS: Partial<Record<Waiting["reason"], string>> = {
  silent: "this copy of the store is silent",
  paused: "every queue is paused",
  queue_paused: "its queue is paused",
  held: "its queue is on hold",
  off_peak: "it waits for the off-peak window",
  backoff: "its batch failed and will be retried",
}

export function progressOf({ progress, total }: BulkTask): string {
  const done = progress.toLocaleString("en")
  return total === null ? done : `${done} of ${Math.max(total, progress).toLocaleString("en")}`
}

/** Its state, with the reason if it is not moving. */
export function stateOf({ state, standing, orders, error, waiting }: BulkTask): string {
  if (orders?.waiting) return `${standing}: orders still to send: ${orders.waiting}`
  if (orders?.failed) return `${state}: orders that failed: ${orders.failed}`
  const reason = state === "halted" ? error?.message : waiting && WAIT_REASONS[waiting.reason]
  return reason ? `${state}: ${reason}` : state
}

/** The store is silent, the remote refuses, or its outage has lasted long enough for an alert. */
export const isHeldForPerson = ({ waiting }: BulkTask): boolean =>
  waiting?.reason === "silent" || (waiting?.reason === "held" && waiting.needs_person)

/**
 * Runs the jobs of the task's queue here, alongside any worker, and shows the task's progress. Returns
 * when the task has ended, has halted or is held for a person, or when `isStuck` says so.
 */
export async function followTask<Params, Cursor>(
  container: MedusaContainer,
  started: BulkTask<Params, Cursor>,
  isStuck?: () => Promise<boolean>,
): Promise<BulkTask<Params, Cursor>> {
  const { id, connection_id } = started
  const service = queueService(container)
  let task = started
  let shown = started
  let moving = task.state === "running"
  console.error(`This is task ${id}. If you stop this command, the store's workers go on.`)
  const work = async (): Promise<void> => {
    // A hold may have outlived its cause, so the task is judged only after a drain has probed it.
    if (moving) await service.probeNow(connection_id)
    while (moving) {
      await service.drain({ trigger: "manual", queue: connection_id })
      task = await getTask(container, id)
      moving = task.state === "running" && !isHeldForPerson(task) && !(await isStuck?.())
      if (moving) await sleep(POLL_MS)
    }
  }
  const watch = async (): Promise<void> => {
    while (moving) {
      await sleep(POLL_MS)
      shown = await getTask(container, id)
    }
  }
  await withProgress(
    () => printable(`${shown.title}: ${progressOf(shown)}, ${stateOf(shown)}`),
    Promise.all([work(), watch()]),
  )
  const queue = isHeldForPerson(task) ? await service.findQueue(connection_id) : undefined
  if (queue?.hold) console.error(printable(`Its queue is on hold: ${withRemedy(queue.hold.error)}`))
  return task
}
