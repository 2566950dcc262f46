import { JobWaiting } from "../../modules/queue"
import { isUnfinished, type RecordRequest, type WaitReason } from "../../modules/sync/ledger"
import type { Attempt } from "./attempt"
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
): Promise<void> {
  if (!requests.length) return
  const found = await sync.ledger.find(requests)
  const missing = requests.filter((_, index) => !found[index])
  const awaited = [
    ...found.filter((record) => record !== undefined).filter(isUnready),
    ...(missing.length ? await sync.ledger.state.open(missing) : []),
  ]
  if (!awaited.length) return
  const after = await enqueueRecords(container, awaited, { revive: false, bulk })
  throw new Wait("awaits_other_record", { after })
}
