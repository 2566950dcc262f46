import { queueService } from "../../modules/queue"
import { counted, describeSilence } from "../../modules/queue/operations/wording"
import { resolveScope, type Scope } from "../../modules/queue/typed-scope"
import type { RestoreCheck } from "../../types/operations"
import { actor, withQueue, withStore } from "../store"
import { confirm, printable, withProgress, type Report } from "../terminal"

// Pausing needs no boot, so it works while the store cannot start.

function setPaused(typed: Scope, paused: boolean): Promise<Report> {
  return withQueue(async (service) => {
    const { queue } = await resolveScope(service, typed)
    if (queue) await service.updateQueue(queue, { paused })
    else await service.updateSettings({ paused })
    const overview = await service.getOverview()
    const concerned = overview.queues.filter(({ id }) => id === (queue ?? id))
    const subject = queue ? `"${concerned[0].label}"` : "Every queue"
    const left = [
      ...(overview.paused ? ["every queue"] : []),
      ...concerned.filter((one) => one.paused).map(({ label }) => `"${label}"`),
    ]
    const resumed = left.length
      ? `That pause has ended. Still paused: ${left.join(", ")}.`
      : `${subject} is resumed.`
    return {
      data: { queue: queue ?? null, paused: paused || (!!queue && overview.paused) },
      text: [paused ? `${subject} is paused. Running jobs will finish.` : resumed],
    }
  })
}

export const pause = (scope: Scope): Promise<Report> => setPaused(scope, true)
export const resume = (scope: Scope): Promise<Report> => setPaused(scope, false)

function describeCheck({ connection_id, name, task_id, since, state }: RestoreCheck): string {
  return state === "cannot_ask"
    ? `"${name}" cannot be asked what it has. After a restore, check what it received since ${since} by hand.`
    : `"${name}" will be searched for what the store has lost since ${since}. The result is in the hub, at /queue-hub/connections/${connection_id}/reconciliation?task_id=${task_id}`
}

export function goLive({ yes }: { yes?: boolean }): Promise<Report> {
  return withStore(async (container, booted) => {
    const { silence, counts } = await queueService(container).getOverview()
    if (silence) console.error(printable(describeSilence(silence)))
    const waiting = counted(counts.pending + counts.failed, "waiting job")
    await confirm(yes, `Is this the one live store? ${waiting} will be sent to the real remotes.`)
    const warnings = await booted.goLive(container, actor())
    const checks = await booted.listRestoreChecks(container)
    return {
      data: { silence: null, checks, warnings },
      text: [
        "This is now the live store.",
        ...checks.map(describeCheck),
        "After a restore, repeat each erasure that was made after the backup, since the restore has undone it.",
        ...warnings,
      ],
      trouble: warnings.length > 0,
    }
  })
}

export function maintain(): Promise<Report> {
  return withStore(async (container) => {
    const { operations } = queueService(container)
    await withProgress(() => "Maintaining…", operations.maintain({ all: true }))
    const routines = await operations.listMaintenance()
    const rows = routines.map(({ name, enabled, running, last }) => [
      name,
      last?.count ?? null,
      running ? "running in another process" : enabled ? (last?.error ?? "ok") : "off",
    ])
    return {
      data: { tasks: routines },
      text: [[["Task", "Count", "Result"], ...rows]],
      trouble: routines.some(({ enabled, last }) => enabled && last?.error),
    }
  })
}
