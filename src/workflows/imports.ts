import { registerImportCheck, sameAddressCheck } from "../flows/imports/checks"
import { configureImport, startImport, waiveCheck } from "../flows/imports/control"
import { catchUp, POLL_JOB, pollPayload, recheck, runImportPoll } from "../flows/imports/passes"
import { readStart, type TypedStart } from "../flows/imports/start"
import { registerTaskKind } from "../flows/batches"
import { registerJobType } from "../modules/queue"
import { syncService } from "../modules/sync"
import type { ImportSettings } from "../types/imports"
import { singleStepWorkflow } from "./single-step"

interface Acted {
  id: string
  actor: string
}

registerTaskKind(catchUp)
registerTaskKind(recheck)
registerImportCheck(sameAddressCheck)

// It gives up early, since the next minute revives it and a long backoff would not.
registerJobType({
  name: POLL_JOB,
  label: "Import poll",
  priority: 5,
  payload: pollPayload,
  quiet: true,
  max_attempts: 3,
  timeout_seconds: 1800,
  handler: runImportPoll,
})

export const startImportWorkflow = singleStepWorkflow(
  "queue-hub-start-import",
  async ({ id, actor, ...typed }: TypedStart & Acted, container) =>
    startImport(container, id, await readStart(container, typed), actor),
)

export const configureImportWorkflow = singleStepWorkflow(
  "queue-hub-configure-import",
  ({ id, actor, ...changes }: Partial<ImportSettings> & Acted, container) =>
    configureImport(container, id, changes, actor),
)

export const waiveCheckWorkflow = singleStepWorkflow(
  "queue-hub-waive-check",
  async ({ id, actor, check }: { check: string } & Acted, container) =>
    waiveCheck(container, await syncService(container).getRecord(id), check, actor),
)
