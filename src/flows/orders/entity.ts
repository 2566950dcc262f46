import { saleOf } from "../books/sale"
import type { EntityDefinition, SyncJobType } from "../records/entity"
import { detectOrders, requestOrderNow } from "./detect"
import { pushOrder } from "./push"

export const ORDER_SYNC: SyncJobType = { kind: "order", label: "Order sync", priority: 1 }

export const orderEntity: EntityDefinition = {
  name: "order",
  jobType: ORDER_SYNC,
  itemType: "order",
  title: (number) => `Send order #${number}`,
  isSupportedBy: ({ orders }) => !!orders,
  push: pushOrder,
  // A refund still needs its order linked. The flow itself holds edits back.
  runsWhileOff: () => true,
  detect: detectOrders,
  requestNow: requestOrderNow,
  finderIn: ({ orders }) => orders,
  amountOf: (order) => saleOf(order).total,
  skipCovers: "one_change_once_synced",
  // Skipping an edit does not stop the order's invoices and credit notes.
  runsAfterSkip: true,
  isPersonal: true,
}
