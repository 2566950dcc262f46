import type { RemoteRecord } from "../../connectors/contract"
import type { StoreOrder } from "../../medusa/types"
import { type Handover, isUnfinished, type LedgerRecord } from "../../modules/sync/ledger"
import { type Attempt, type Flow, GONE, type Outcome, skipped } from "../records/attempt"
import { loaders } from "../records/loaders"
import { waitFor } from "../records/wait"
import { orderDigest, orderRequest } from "./requests"
import { isOurs, scopeOf } from "./scope"

export const ORDER_WAS_SKIPPED = skipped("order_skipped", "Its order was skipped")

/** An order that the remote has. */
export interface SyncedOrder {
  order: StoreOrder
  /** The order's own record. */
  parent: LedgerRecord
  remote: RemoteRecord
}

/** The order of the attempt's record, or the outcome if there is none. Waits until the remote has it. */
export async function readSyncedOrder(attempt: Attempt): Promise<SyncedOrder | Outcome> {
  const { record, sync } = attempt
  const order = await loaders(sync).order.load(record.order_id ?? record.local_id)
  if (!order) return GONE
  const parent = await loadOrderRecord(attempt, order.id)
  if (parent?.synced_at && parent.remote) return { order, parent, remote: parent.remote }
  if (parent?.state === "skipped") return ORDER_WAS_SKIPPED
  return waitForOrder(attempt, order, parent)
}

/** A flow for something that belongs to an order, and so waits until the remote has that. */
export function ofOrder(flow: (attempt: Attempt, synced: SyncedOrder) => Promise<Outcome>): Flow {
  return async (attempt) => {
    const synced = await readSyncedOrder(attempt)
    return "order" in synced ? flow(attempt, synced) : synced
  }
}

export function loadOrderRecord(
  { sync, connection }: Attempt,
  local_id: string,
): Promise<LedgerRecord | undefined> {
  return loaders(sync).record.load({ connection_id: connection.id, entity: "order", local_id })
}

/** For a record that was opened before its order turned out to be in the remote already. */
export function skipIfBookedElsewhere(
  attempt: Attempt,
  { order, parent }: SyncedOrder,
  kind: keyof Handover,
  event: { created_at: string },
): Outcome | undefined {
  const { remote, intent } = attempt.record
  if (remote || intent || isOurs(scopeOf(attempt, order, parent), kind, event)) return undefined
  const message = `${attempt.connection.name} had its order already, and so is taken to have this too`
  return skipped("booked_elsewhere", message)
}

/** Has the order's job run once more, and ends this attempt until it has. */
export function waitForOrder(
  attempt: Attempt,
  order: StoreOrder,
  parent: LedgerRecord | undefined,
): Promise<never> {
  return waitFor(attempt, [orderRequest(attempt, order, parent)], () => true) as Promise<never>
}

/** For what may depend on the order's latest edit, or on its cancellation. */
export async function waitForEdits(
  attempt: Attempt,
  { order, parent }: SyncedOrder,
): Promise<void> {
  if (parent.skipped_by) return
  if (isUnfinished(parent) || parent.seen !== orderDigest(order))
    await waitForOrder(attempt, order, parent)
}
