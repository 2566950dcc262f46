import type { MedusaContainer } from "@medusajs/framework/types"
import {
  AWAITED_WAS_SKIPPED,
  type Failure,
  type JobHooks,
  type JobInfo,
  type JobOptions,
} from "../../modules/queue"
import { syncService } from "../../modules/sync"
import type { LedgerRecord } from "../../modules/sync/types"
import { enqueueRecords, RECORD_JOB_TYPES, type RecordPayload } from "./jobs"
import { isUnfinished } from "./attempt"

async function recordsOf(container: MedusaContainer, jobs: JobInfo[]): Promise<LedgerRecord[]> {
  const records = await syncService(container).ledger.find(
    jobs.map(({ payload }) => payload as RecordPayload),
  )
  return records.filter((record) => record !== undefined)
}

const ids = (records: LedgerRecord[]): string[] => records.map(({ id }) => id)

function removal(action: "delete" | "archive", actor: string): Failure {
  return {
    kind: "unknown",
    message: `Its job was ${action}d by ${actor} before it finished`,
    cause: "the job was removed before it finished",
    remedy: "Retry to give it a new job, or skip it if it should not be synced.",
  }
}

/** Keeps each record in step with its job, so that nothing done to a job hides unsynced work. */
export const recordHooks: JobHooks = {
  types: RECORD_JOB_TYPES,

  async failed({ job, error, dead, container }) {
    const records = await recordsOf(container, [job])
    // Its flow knows whether it can do without what a person skipped.
    if (dead && error.cause === AWAITED_WAS_SKIPPED) await enqueueRecords(container, records)
    else await syncService(container).ledger.fail(ids(records), error, dead)
  },

  async acted({ action, jobs, actor, reason, container }) {
    const { ledger } = syncService(container)
    if (action === "skip") {
      await ledger.skip(ids(await recordsOf(container, jobs)), actor, reason ?? null)
    } else if (action === "retry" || action === "process") {
      const records = await recordsOf(container, jobs)
      await ledger.resume(ids(records))
      // The job may have run before this, and found its record still skipped.
      const skipped = records.filter(({ skipped_by }) => skipped_by)
      if (action === "retry" && skipped.length) await revive(container, skipped)
    } else if (action === "delete" || action === "archive") {
      const unfinished = jobs.filter(({ status }) => status !== "completed" && status !== "skipped")
      const removed = new Set(unfinished.map(({ id }) => id))
      const records = (await recordsOf(container, unfinished)).filter(
        (record) => isUnfinished(record) && (!record.job_id || removed.has(record.job_id)),
      )
      // One that had failed keeps its cause, which says more.
      await ledger.fail(
        ids(records.filter(({ state }) => state === "pending")),
        removal(action, actor),
        true,
      )
    }
  },
}

/** Gives records a job whatever their state, as only a person may. */
export async function revive(
  container: MedusaContainer,
  records: LedgerRecord[],
  options?: JobOptions,
): Promise<void> {
  await syncService(container).ledger.revive(ids(records))
  await enqueueRecords(
    container,
    records.map((record) => ({ ...record, job_id: null })),
    options,
  )
}
