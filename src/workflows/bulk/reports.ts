import { BACKFILL, backfill, DRY_RUN, startBackfill } from "../../flows/backfill"
import {
  RECONCILE,
  RECONCILE_NIGHTLY,
  reconciliation,
  startReconciliation,
} from "../../flows/reconcile"
import { registerTaskKind } from "../../flows/batches"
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

export const backfillWorkflow = singleStepWorkflow(
  "queue-hub-backfill",
  (input: BackfillBody & Asked, container) => startBackfill(container, input),
)

export const reconcileWorkflow = singleStepWorkflow(
  "queue-hub-reconcile",
  (input: ReconcileBody & Asked, container) => startReconciliation(container, input),
)
