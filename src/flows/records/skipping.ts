import type { Entity, LedgerRecord } from "../../modules/sync/types"
import { itemTypeOf } from "./jobs"
import type { Attempt } from "./attempt"

// A person skips one change. Those that follow are neither sent behind their back nor dropped.

const ALWAYS_WATCHED: Entity[] = ["remote_shipments", "status", "remote_status"]

/** Whether a later change to a record that a person skipped still calls for a job. */
export function isWatched({ entity, synced_at }: LedgerRecord): boolean {
  if (entity === "order" || entity === "customer" || entity === "import") return !!synced_at
  return ALWAYS_WATCHED.includes(entity)
}

export async function reportLaterChange({
  sync,
  record,
  connection,
}: Pick<Attempt, "sync" | "record" | "connection">): Promise<void> {
  const subject = `The ${itemTypeOf(record.entity)} ${record.reference ? `#${record.reference}` : record.local_id}`
  const isParcel = record.entity === "remote_shipments"
  const news = isParcel ? `has a new shipment in ${connection.name}` : "has changed again"
  await sync.ledger.failSkipped(record.id, {
    kind: "validation",
    message: `${subject} ${news} since ${record.skipped_by} skipped it`,
    cause: "a change follows one that was skipped",
    remedy:
      "Retry to sync it as it is now, with what was skipped. Or make this change by hand too, and skip it again.",
  })
}
