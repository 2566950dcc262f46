import { MedusaError } from "@medusajs/framework/utils"
import { retryRecords, skipRecords } from "../../flows/records/actions"
import { syncNow } from "../../flows/records/sync-now"
import { linkRecord } from "../../flows/records/link-by-hand"
import { actOnProblem } from "../../flows/records/problems"
import { resendRecord } from "../../flows/reconcile/resend"
import { syncService } from "../../modules/sync"
import type { LinkBody, ProblemActionBody, SyncNowBody } from "../../types/sync"
import { singleStepWorkflow } from "../single-step"

interface Acted {
  actor: string
}

/** Returns the ids of the records that got a job. */
export const syncNowWorkflow = singleStepWorkflow(
  "queue-hub-sync-now",
  ({ actor, ...input }: SyncNowBody & Acted, container) => syncNow(container, input, actor),
)

export const retryRecordWorkflow = singleStepWorkflow(
  "queue-hub-retry-record",
  async ({ id, actor }: { id: string } & Acted, container) =>
    retryRecords(container, [await syncService(container).getRecord(id)], actor),
)

export const skipRecordWorkflow = singleStepWorkflow(
  "queue-hub-skip-record",
  async ({ id, actor, reason }: { id: string; reason?: string } & Acted, container) => {
    const record = await syncService(container).getRecord(id)
    if (record.state === "synced") {
      throw new MedusaError(
        MedusaError.Types.NOT_ALLOWED,
        "The record is synced, so there is nothing to skip",
      )
    }
    await skipRecords(container, [record], actor, reason)
  },
)

export const linkRecordWorkflow = singleStepWorkflow(
  "queue-hub-link-record",
  async ({ id, actor, ...body }: { id: string } & LinkBody & Acted, container) =>
    linkRecord(container, await syncService(container).getRecord(id), body, actor),
)

/** Returns how many records and jobs it acted on. */
export const actOnProblemWorkflow = singleStepWorkflow(
  "queue-hub-act-on-problem",
  ({ actor, ...input }: ProblemActionBody & Acted, container) =>
    actOnProblem(container, input, actor),
)

export const resendRecordWorkflow = singleStepWorkflow(
  "queue-hub-resend-record",
  async ({ id, actor }: { id: string } & Acted, container) =>
    resendRecord(container, await syncService(container).getRecord(id), actor),
)
