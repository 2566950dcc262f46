import type { RemoteRecord } from "../../connectors/contract"
import type { LedgerRecord } from "../../modules/sync/types"
import { orderDigest, orderDraft } from "../drafts"
import { loaders } from "../loaders"
import { isOurs } from "../scope"
import type { StoreOrder } from "../store/types"
import { type Flow, GONE, isUnfinished, type Outcome, type Task, waitFor } from "../task"

export const ORDER_SKIPPED = "Its order was skipped"

/** An order that the remote has. */
export interface SyncedOrder {
  order: StoreOrder
  parent: LedgerRecord
  remote: RemoteRecord
}

/** A flow for something that belongs to an order, and so waits until the remote has that. */
export function ofOrder(flow: (task: Task, synced: SyncedOrder) => Promise<Outcome>): Flow {
  return async (task) => {
    const { record, sync } = task
    const order = await loaders(sync).order.load(record.order_id ?? record.local_id)
    if (!order) return GONE
    const parent = await loaders(sync).record.load({
      ...record,
      entity: "order",
      local_id: order.id,
    })
    if (parent?.synced_at && parent.remote)
      return flow(task, { order, parent, remote: parent.remote })
    if (parent?.state === "skipped") return { skip: ORDER_SKIPPED }
    return waitForOrder(task, order, parent)
  }
}

/** For a record that was opened before its order turned out to be in the remote already. */
export function skipIfBookedElsewhere(
  task: Task,
  { order, parent }: SyncedOrder,
  event: Parameters<typeof isOurs>[3],
): Outcome | undefined {
  const { remote, intent } = task.record
  if (remote || intent || isOurs(task, order, parent, event)) return undefined
  return { skip: `${task.connection.name} had its order already, and so is taken to have this too` }
}

export function waitForOrder(
  task: Task,
  order: StoreOrder,
  parent: LedgerRecord | undefined,
): Promise<never> {
  return waitFor(task, [orderDraft(task, order, parent)], () => true) as Promise<never>
}

/** For what may depend on the order's latest edit, or on its cancellation. */
export async function waitForEdits(task: Task, { order, parent }: SyncedOrder): Promise<void> {
  if (parent.skipped_by) return
  if (isUnfinished(parent) || parent.seen !== orderDigest(order))
    await waitForOrder(task, order, parent)
}
