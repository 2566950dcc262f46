import type { Entity, LedgerRecord, RecordRequest } from "../../modules/sync/ledger"
import type { Session } from "../connections/session"

/** The changes in the remote that concern one of our orders. */
export interface OrderChanges<Change> {
  request: RecordRequest
  record: LedgerRecord | undefined
  changes: Change[]
}

/** Sorts a page of a feed by order, and leaves out the orders that the ledger does not know. */
export async function groupByOurOrder<Change extends { order_id: string }>(
  { sync, connection }: Session,
  entity: Entity,
  page: Change[],
): Promise<OrderChanges<Change>[]> {
  const groups = Map.groupBy(page, ({ order_id }) => order_id)
  const orders = await sync.ledger.byRemoteId(connection.id, "order", [...groups.keys()])
  const requests = orders.map(
    ({ connection_id, local_id, order_id, reference }): RecordRequest => ({
      connection_id,
      entity,
      origin: "remote",
      local_id,
      order_id,
      reference,
    }),
  )
  const records = await sync.ledger.find(requests)
  return orders.map(({ remote }, i) => ({
    request: requests[i],
    record: records[i],
    changes: groups.get(remote?.id ?? "") ?? [],
  }))
}

/** Polls overlap, so a change that has failed or was skipped is listed again, and must not be retried for that. */
export function hasStoppedAt(record: LedgerRecord | undefined, seen: string): boolean {
  return record?.seen === seen && (record.state === "failed" || !!record.skipped_by)
}
