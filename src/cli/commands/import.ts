import { describeImport } from "../../flows/imports/control"
import { queueService } from "../../modules/queue"
import { resolveScope } from "../../modules/queue/typed-scope"
import { followTask, stateOf } from "../follow-task"
import { actor, withStore } from "../store"
import type { Report } from "../terminal"

interface Options {
  afterId?: string
  afterDate?: string
  detach?: boolean
}

export function importOrders(
  { afterId, afterDate, detach }: Options,
  name: string,
): Promise<Report> {
  return withStore(async (container, booted) => {
    const queue = queueService(container)
    const id = (await resolveScope(queue, { queue: name })).queue!
    const start = await booted.readStart(container, { after_id: afterId, after_date: afterDate })
    const started = await booted.startImport(container, id, start, actor())
    const isHalted = async (): Promise<boolean> => {
      const { halted_by, counts } = await describeImport(container, id)
      return !!halted_by && counts.failed > 0
    }
    const task = detach ? started : await followTask(container, started, isHalted)
    // The task ends once it has enqueued its last page, so those orders are still to be imported.
    if (!detach) await queue.drain({ trigger: "manual", queue: id })
    const described = await describeImport(container, id)
    const { synced, pending, failed, skipped } = described.counts
    return {
      data: { import: described },
      text: [
        `${task.title}: ${stateOf(task)}.`,
        `${synced} imported, ${pending} waiting, ${failed} failed, ${skipped} skipped.`,
        ...(described.halted_by ? [`It is halted: ${described.halted_by.message}`] : []),
        ...(failed ? ['"queue-hub failed" lists them.'] : []),
      ],
      trouble: failed > 0 || described.state === "halted",
    }
  })
}
