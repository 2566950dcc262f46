import type { LedgerRecord, Skip, SkipReason } from "../../modules/sync/ledger"
import { problem } from "../common/problem"
import type { Session } from "../connections/session"

/** One run of a record's job. */
export interface Attempt extends Session {
  record: LedgerRecord
}

export interface Outcome {
  /** The digest of the state that was synced. */
  seen?: string | null
  /** Why there was nothing to do. The record is skipped until its entity changes. */
  skip?: Skip
}

/** Pushes or pulls one record. */
export type Flow = (attempt: Attempt) => Promise<Outcome>

export function skipped(reason: SkipReason, message: string): Outcome {
  return { skip: { reason, message } }
}

export const GONE = skipped("gone_from_store", "It no longer exists in the store")

/** A job can outlive the capability that it was made for, if the connector changes. */
export function requireCapability<Capability>(
  { connection, record }: Attempt,
  capability: Capability | undefined,
): Capability {
  if (capability) return capability
  const cause = `${connection.name} does not take this kind of record (${record.entity})`
  throw problem(cause, {
    code: "unsupported",
    cause,
    remedy: `Enter it in ${connection.name} by hand, then skip it here.`,
  })
}
