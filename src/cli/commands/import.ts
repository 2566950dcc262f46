import type { MedusaContainer } from "@medusajs/framework/types"
import { describeImport } from "../../flows/imports/describe"
import { queueService } from "../../modules/queue"
import type { BulkTask } from "../../types/tasks"
import { connectionNamed } from "../connection"
import { followTask, isHeldForPerson, stateOf } from "../follow-task"
import { actor, withStore } from "../store"
import type { Report } from "../terminal"

interface Options {
  afterId?: string
  afterDate?: string
  detach?: boolean
  dryRun?: boolean
}

async function reportDryRun(container: MedusaContainer, task: BulkTask): Promise<Report> {
  const described = await describeImport(container, task.connection_id)
  const { ready = 0, held = 0 } = task.counts
  return {
    data: { import: described },
    text: [
      `${task.title}: ${stateOf(task)}.`,
      `${ready} would be imported, and ${held} would be held.`,
      ...(described.dry_run?.decisions ?? []).map(
        ({ cause, orders, example }) => `${orders} for ${cause}, such as #${example}`,
      ),
    ],
    trouble: held > 0 || task.state === "halted" || isHeldForPerson(task),
  }
}

export function importOrders(
  { afterId, afterDate, detach, dryRun }: Options,
  name: string,
): Promise<Report> {
  return withStore(async (container, booted) => {
    const queue = queueService(container)
    const id = await connectionNamed(container, name)
    const start = await booted.readStart(container, { after_id: afterId, after_date: afterDate })
    if (dryRun) {
      const begun = await booted.startDryRun(container, id, start, actor())
      return reportDryRun(container, detach ? begun : await followTask(container, begun))
    }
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
        ...(described.failure ? [`The shop cannot be read: ${described.failure.message}`] : []),
        ...(described.unlisted
          ? [`The shop counts ${described.unlisted} more than it lists.`]
          : []),
        ...(failed ? ['"queue-hub failed" lists them.'] : []),
      ],
      trouble:
        failed > 0 ||
        isHeldForPerson(task) ||
        described.unlisted > 0 ||
        ["halted", "failing"].includes(described.state),
    }
  })
}
