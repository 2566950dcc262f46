import { keyOf, type LedgerRecord, type RecordRequest } from "../../modules/sync/ledger"
import type { Session } from "../connections/session"
import { LAST_IN_LINE, splitOffCrowds } from "./crowd"
import { enqueueRecords } from "./jobs"
import { entityNamed } from "./registry"
import { decideSkip } from "./skipping"

// Events, the sweep and the polls all end here: what differs from the ledger gets a job.

/** The requests whose entity is not as the ledger last saw it. */
export function onlyChanged(
  requests: RecordRequest[],
  records: (LedgerRecord | undefined)[],
): RecordRequest[] {
  const known = new Map(records.flatMap((record) => (record ? [[keyOf(record), record]] : [])))
  return requests.filter((request) => {
    const record = known.get(keyOf(request))
    if (record?.seen === request.seen) return false
    return !record || decideSkip(record, entityNamed(record.entity).skipCovers) !== "ignore"
  })
}

/**
 * Opens the records and gives them jobs, and returns how many. The records come first, so that a
 * crash in between leaves the sweep something to find.
 */
export async function dispatch(
  session: Session,
  requests: RecordRequest[],
  { bulk = session.bulk }: { bulk?: boolean } = {},
): Promise<number> {
  if (!requests.length) return 0
  const records = await session.sync.ledger.state.open(requests)
  const { crowds, others } = splitOffCrowds(records)
  await enqueueRecords(session.container, others, { bulk })
  await enqueueRecords(session.container, crowds, { bulk, ...LAST_IN_LINE })
  return records.length
}
