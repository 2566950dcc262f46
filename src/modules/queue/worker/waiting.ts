import { z } from "@medusajs/framework/zod"
import { captureError } from "../capture"
import { JobError, type JobWaiting } from "../job-error"
import { awaitedIds, describeIssues, runAt } from "../validate"
import type { Ending } from "./verdict"

/** Why the database did not let a job wait. */
export type WaitRefusal = "cycle" | "unknown_job"

type WaitingEnding = Extract<Ending, { outcome: "waiting" }>

const waitSchema = z
  .object({ after: awaitedIds.nullish(), run_at: runAt.nullish() })
  .refine(({ after, run_at }) => after?.length || run_at, "Expected a job in after, or a run_at")

const REFUSALS: Record<WaitRefusal, string> = {
  cycle: "it would wait for itself, in a cycle",
  unknown_job: "it would wait for a job that never existed",
}

/** Throws if the handler named no job and no time, or a malformed one. */
export function waitingEnding(wait: JobWaiting): WaitingEnding {
  const parsed = waitSchema.safeParse(wait)
  if (!parsed.success) {
    throw new JobError("validation", `Invalid JobWaiting: ${describeIssues(parsed.error)}`, {
      code: "invalid_wait",
    })
  }
  const { after, run_at } = parsed.data
  return { outcome: "waiting", after: [...new Set(after)], run_at: run_at ?? undefined }
}

export function refusedWaitEnding({ after }: WaitingEnding, refusal: WaitRefusal): Ending {
  const cause = REFUSALS[refusal]
  const error = new JobError("validation", `It cannot wait for job ${after.join(", ")}: ${cause}`, {
    cause,
    code: "invalid_wait",
  })
  return { outcome: "failed", failure: captureError(error).failure }
}
