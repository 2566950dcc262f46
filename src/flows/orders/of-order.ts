import type { RemoteRecord } from "../../connectors/contract"
import type { LedgerRecord } from "../../modules/sync/types"
import { orderDigest, orderDraft } from "./requests"
import { loaders } from "../records/loaders"
import { isOurs } from "./scope"
import type { StoreOrder } from "../../medusa/types"
import {
  type Flow,
  GONE,
  isUnfinished,
  type Outcome,
  type Attempt,
  waitFor,
} from "../records/attempt"

export const ORDER_SKIPPED = "Its order was skipped"

/** An order that the remote has. */
export interface SyncedOrder {
  order: StoreOrder
  parent: LedgerRecord
  remote: RemoteRecord
}

/** A flow for something that belongs to an order, and so waits until the remote has that. */
export function ofOrder(flow: (attempt: Attempt, synced: SyncedOrder) => Promise<Outcome>): Flow {
  return async (attempt) => {
    const { record, sync } = attempt
    const order = await loaders(sync).order.load(record.order_id ?? record.local_id)
    if (!order) return GONE
    const parent = await loaders(sync).record.load({
      ...record,
      entity: "order",
      local_id: order.id,
    })
    if (parent?.synced_at && parent.remote)
      return flow(attempt, { order, parent, remote: parent.remote })
    if (parent?.state === "skipped") return { skip: ORDER_SKIPPED }
    return waitForOrder(attempt, order, parent)
  }
}

/** For a record that was opened before its order turned out to be in the remote already. */
export function skipIfBookedElsewhere(
  attempt: Attempt,
  { order, parent }: SyncedOrder,
  event: Parameters<typeof isOurs>[3],
): Outcome | undefined {
  const { remote, intent } = attempt.record
  if (remote || intent || isOurs(attempt, order, parent, event)) return undefined
  return {
    skip: `${attempt.connection.name} had its order already, and so is taken to have this too`,
  }
}

export function waitForOrder(
  attempt: Attempt,
  order: StoreOrder,
  parent: LedgerRecord | undefined,
): Promise<never> {
  return waitFor(attempt, [orderDraft(attempt, order, parent)], () => true) as Promise<never>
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
