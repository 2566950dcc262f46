import type { DrainOptions, QueueModuleService } from "../../../modules/queue"
import { finishesWithin } from "../../../modules/queue/within"
import type { Processed } from "../../../types/queue-api"

const REPLY_WITHIN_SECONDS = 15

/** Runs one batch in this process, after probing any held queue. Slow jobs carry on after the reply. */
export async function processNow(
  queue: QueueModuleService,
  scope: Pick<DrainOptions, "queue" | "ids">,
): Promise<Processed> {
  await queue.probeNow(scope.queue)
  const { batch_size } = await queue.getSettings()
  let counts = { succeeded: 0, failed: 0, skipped: 0 }
  const drained = queue.drain({
    ...scope,
    trigger: "manual",
    limit: batch_size,
    seconds: REPLY_WITHIN_SECONDS,
    onProgress: (progress) => (counts = progress),
  })
  const finished = await finishesWithin(REPLY_WITHIN_SECONDS * 1000, drained)
  return { ...counts, finished }
}
