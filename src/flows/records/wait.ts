import { type JobOptions, JobWaiting } from "../../modules/queue"
import { isUnfinished, type RecordRequest, type WaitReason } from "../../modules/sync/ledger"
import type { Attempt } from "./attempt"
import { CROWD, LAST_IN_LINE } from "./crowd"
import { enqueueRecords } from "./jobs"

/** Thrown from anywhere in a flow to end its attempt. The job runs again, at no cost in attempts. */
export class Wait {
  readonly outcome: JobWaiting

  constructor(
    readonly reason: WaitReason,
    until: { after?: string[]; run_at?: Date },
  ) {
    this.outcome = new JobWaiting(until)
  }
}

/** Returns only if none of the records is unready. Their jobs must make them ready, or fail. */
export async function waitFor(
  { container, sync, bulk }: Attempt,
  requests: RecordRequest[],
  isUnready = isUnfinished,
  options: JobOptions = {},
): Promise<void> {
  if (!requests.length) return
  const found = await sync.ledger.find(requests)
  const missing = requests.filter((_, index) => !found[index])
  const awaited = [
    ...found.filter((record) => record !== undefined).filter(isUnready),
    ...(missing.length ? await sync.ledger.state.open(missing) : []),
  ]
  if (!awaited.length) return
  const after = await enqueueRecords(container, awaited, { revive: false, bulk, ...options })
  throw new Wait("awaits_other_record", { after })
}

/**
 * As `waitFor`, for a list that may be long. The job depends only on the last record that is
 * unfinished, and looks again after that one. Else n jobs that await n others make n² dependencies.
 */
export async function waitForAll(attempt: Attempt, requests: RecordRequest[]): Promise<void> {
  // Were the last of a crowd moved ahead of the others, each of them would wake every waiting job.
  const options = requests.length > CROWD ? LAST_IN_LINE : {}
  for (let left = requests; ;) {
    const last = await attempt.sync.ledger.lastUnfinished(left)
    if (last < 0) return
    await waitFor(attempt, [left[last]], isUnfinished, options)
    left = left.slice(0, last)
  }
}
