import { BACKFILL, backfill, DRY_RUN, startBackfill } from "../../flows/backfill"
import {
  RECONCILE,
  RECONCILE_NIGHTLY,
  reconciliation,
  startReconciliation,
} from "../../flows/reconcile"
import { listDifferences, reconcileRecentDays } from "../../flows/reconcile/nightly"
import { resendRecord } from "../../flows/reconcile/resend"
import { pruneTasks, registerTaskKind } from "../../flows/tasks"
import { registerJobType, registerProblemSource } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import type { BackfillBody, ReconcileBody } from "../../types/reports"
import { singleStepWorkflow } from "../single-step"

interface Asked {
  connection_id: string
  actor: string
}

registerTaskKind({ ...backfill, name: BACKFILL, label: "Backfill" })
registerTaskKind({ ...backfill, name: DRY_RUN, label: "Backfill dry run" })
registerTaskKind({ ...reconciliation, name: RECONCILE, label: "Reconciliation" })
registerTaskKind({ ...reconciliation, name: RECONCILE_NIGHTLY, label: "Nightly reconciliation" })

registerJobType({
  name: "sync.nightly",
  label: "Start of the nightly reconciliation",
  priority: 50,
  schedule: "30 4 * * *",
  quiet: true,
  async handler({ container, settings }) {
    await pruneTasks(container)
    const started = await reconcileRecentDays(container, settings)
    return started ? { started } : undefined
  },
})
registerProblemSource({ types: [], list: listDifferences })

export const backfillWorkflow = singleStepWorkflow(
  "queue-hub-backfill",
  (input: BackfillBody & Asked, container) => startBackfill(container, input),
)

export const reconcileWorkflow = singleStepWorkflow(
  "queue-hub-reconcile",
  (input: ReconcileBody & Asked, container) => startReconciliation(container, input),
)

export const resendRecordWorkflow = singleStepWorkflow(
  "queue-hub-resend-record",
  async ({ id, actor }: { id: string; actor: string }, container) =>
    resendRecord(container, await syncService(container).getRecord(id), actor),
)
