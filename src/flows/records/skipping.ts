import type { LedgerRecord } from "../../modules/sync/ledger"

/** How much a person's skip of a record stands for. */
export type SkipCoverage =
  /** The record and whatever becomes of it, as with a payment that was entered by hand. */
  | "everything"
  /** The one change that was waiting. A later one is neither sent behind their back nor dropped. */
  | "one_change"
  /** One change if the record had been synced before, and otherwise everything. */
  | "one_change_once_synced"

export type SkipDecision =
  /** No person has skipped it. */
  | "sync"
  /** It is skipped for good, so its changes need not even be looked at. */
  | "ignore"
  /** It is as it was when it was skipped. */
  | "covered"
  /** It has changed again since, which a person must hear of. */
  | "report"

/** What a person's skip means for the record as it is now. */
export function decideSkip(
  record: Pick<LedgerRecord, "skipped_by" | "synced_at" | "seen" | "skipped_seen">,
  coverage: SkipCoverage,
  hasChanged = record.seen !== record.skipped_seen,
): SkipDecision {
  if (!record.skipped_by) return "sync"
  if (coverage === "everything") return "ignore"
  if (coverage === "one_change_once_synced" && !record.synced_at) return "ignore"
  return hasChanged ? "report" : "covered"
}
