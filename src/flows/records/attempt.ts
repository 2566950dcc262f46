import type { LedgerRecord, RecordDraft } from "../../modules/sync/types"
import { problem } from "../common/problem"
import { enqueueRecords } from "./jobs"
import type { Session } from "../connections/session"

/** One attempt on one record. */
export interface Attempt extends Session {
  record: LedgerRecord
}

export interface Outcome {
  /** The digest of the state that was synced. */
  seen?: string | null
  /** Why there was nothing to do. The record is skipped until its entity changes. */
  skip?: string
}

export type Flow = (attempt: Attempt) => Promise<Outcome>

export const GONE: Outcome = { skip: "It no longer exists in the store" }

/** Ends an attempt that will run again, at no cost in attempts, once other jobs have completed. */
export class Waiting {
  constructor(readonly jobs: string[]) {}
}

export function isUnfinished(record: LedgerRecord | undefined): boolean {
  return !record || record.state === "pending" || record.state === "failed"
}

/** Returns only if none of the records is `unready`. Their jobs must make them ready, or fail. */
export async function waitFor(
  attempt: Attempt,
  drafts: RecordDraft[],
  unready = isUnfinished,
): Promise<void> {
  if (!drafts.length) return
  const { container, sync, bulk } = attempt
  const found = await sync.ledger.find(drafts)
  const missing = drafts.filter((_, index) => !found[index])
  const awaited = [
    ...found.filter((record) => record !== undefined).filter(unready),
    ...(missing.length ? await sync.ledger.open(missing) : []),
  ]
  if (!awaited.length) return
  const after = await enqueueRecords(container, awaited, { revive: false, bulk })
  await enqueueRecords(container, [attempt.record], { after, bulk })
  throw new Waiting(after)
}

/** A job can outlive the capability that it was made for, if the connector changes. */
export function requireCapability<Capability>(
  { connection, record }: Attempt,
  capability: Capability | undefined,
): Capability {
  if (capability) return capability
  const cause = `${connection.name} does not take this kind of record (${record.entity})`
  throw problem(cause, {
    cause,
    remedy: `Enter it in ${connection.name} by hand, then skip it here.`,
  })
}
