import { captureError } from "./capture"
import type { Engine } from "./engine"
import { registry } from "./registry"
import type { Failure, JobHooks, JobInfo } from "./types"
import { within } from "./within"

export const JOB_DEAD_EVENT = "queue-hub.job.dead"
export const QUEUE_HELD_EVENT = "queue-hub.queue.held"

const TIMEOUT_MS = 10_000

/** Calls another app's code. If that throws or hangs, it is logged and the queue goes on. */
export async function callSafely(engine: Engine, what: string, call: () => unknown): Promise<void> {
  try {
    await within(TIMEOUT_MS, call(), () => Promise.reject("It is taking too long"))
  } catch (error) {
    engine.logger.warn(`Queue Hub: ${what} failed: ${captureError(error).failure.message}`)
  }
}

export function concerns(hooks: JobHooks, job: JobInfo): boolean {
  return hooks.types?.includes(job.type) ?? true
}

type JobHookName = "before" | "after" | "failed"
type HookEvent<Name extends JobHookName> = Parameters<NonNullable<JobHooks[Name]>>[0]

/** Returns nothing to wait for when no hook applies. */
export function callHooks<Name extends JobHookName>(
  engine: Engine,
  name: Name,
  event: Omit<HookEvent<Name>, "container"> & { job: JobInfo },
): Promise<unknown> | undefined {
  const calls: Promise<void>[] = []
  for (const hooks of registry.hooks) {
    const hook = hooks[name] as ((event: object) => unknown) | undefined
    if (!hook || !concerns(hooks, event.job)) continue
    const call = (): unknown => hook.call(hooks, { ...event, container: engine.container })
    calls.push(callSafely(engine, `the "${name}" hook of job ${event.job.id}`, call))
  }
  return calls.length ? Promise.all(calls) : undefined
}

export async function announceFailure(
  engine: Engine,
  job: JobInfo,
  error: Failure,
  dead: boolean,
): Promise<void> {
  await callHooks(engine, "failed", { job, error, dead })
  if (!dead) return
  const { id, type, queue, item_type, relation_id } = job
  await callSafely(engine, JOB_DEAD_EVENT, () =>
    engine.emit(JOB_DEAD_EVENT, { id, type, queue, item_type, relation_id, error }),
  )
}

export type OrphanedJob = JobInfo & { error: Failure }

/** Calls the hooks of jobs that died because a job that they waited for will never complete. */
export async function announceOrphans(engine: Engine, jobs: OrphanedJob[]): Promise<void> {
  for (const { error, ...job } of jobs) await announceFailure(engine, job, error, true)
}
