import { queueService, type DrainResult, type QueueModuleService } from "../../modules/queue"
import { finishesWithin } from "../../modules/queue/within"
import type { CronResponse } from "../../types/operations"
import { singleStepWorkflow } from "../single-step"
import { resolveScope, type Scope } from "./scope"

const WORK_SECONDS = 50
/** Proxies commonly give up at a minute. */
const REPLY_WITHIN_SECONDS = 55

type CronInput = Scope & { limit?: number }

const totalOf = ({ succeeded, failed, skipped }: DrainResult): number =>
  succeeded + failed + skipped

/** Adds to `counts` as each job settles. */
async function runBatches(
  service: QueueModuleService,
  { limit = Infinity, ...scope }: CronInput,
  counts: DrainResult,
): Promise<void> {
  const { batch_size } = await service.getSettings()
  const deadline = performance.now() + WORK_SECONDS * 1000
  for (let more = true; more && totalOf(counts) < limit && performance.now() < deadline;) {
    const before = { ...counts }
    const batch = await service.drain({
      ...scope,
      trigger: "cron",
      limit: Math.min(batch_size, limit - totalOf(counts)),
      seconds: (deadline - performance.now()) / 1000,
      onProgress: ({ succeeded, failed, skipped }) =>
        Object.assign(counts, {
          succeeded: before.succeeded + succeeded,
          failed: before.failed + failed,
          skipped: before.skipped + skipped,
        }),
    })
    more = totalOf(batch) > 0
  }
}

/** All that a worker would do in a minute. A slow job carries on after the reply. */
export const cronWorkflow = singleStepWorkflow(
  "queue-hub-cron",
  async ({ limit, ...typed }: CronInput, container): Promise<CronResponse> => {
    const service = queueService(container)
    const { operations } = service
    const scope = await resolveScope(service, typed)
    await operations.noteCron()
    const counts = { succeeded: 0, failed: 0, skipped: 0 }
    const work = Promise.all([
      runBatches(service, { ...scope, limit }, counts).then(() => operations.checkAlerts()),
      operations.maintain({ seconds: WORK_SECONDS }),
    ])
    const finished = await finishesWithin(REPLY_WITHIN_SECONDS * 1000, work)
    return { processed: { ...counts, finished }, silence: await operations.silence() }
  },
)
