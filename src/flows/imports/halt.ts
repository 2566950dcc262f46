import type { SyncModuleService } from "../../modules/sync"
import type { LedgerRecord } from "../../modules/sync/ledger"
import type { ImportSettings } from "../../types/imports"

export const hasFailed = (record: LedgerRecord | undefined): boolean =>
  !!record?.error && (record.state === "failed" || record.state === "pending")

/** The order that the rest wait for, on a connection that halts. A retry of it counts until it succeeds. */
export async function haltedBy(
  { ledger }: SyncModuleService,
  connection_id: string,
  { on_failure }: ImportSettings,
): Promise<LedgerRecord | undefined> {
  if (on_failure !== "halt") return undefined
  return ledger
    .records()
    .where({ connection_id, entity: "import" })
    .whereIn("state", ["pending", "failed"])
    .whereNotNull("error")
    .orderBy("id")
    .first()
}
