import { saleOf } from "../books/sale"
import type { EntityDefinition, SyncJobType } from "../records/entity"
import { detectOrders, requestOrderNow } from "./detect"
import { pushOrder } from "./push"

export const ORDER_SYNC: SyncJobType = { kind: "order", label: "Order sync", priority: 1 }

export const orderEntity: EntityDefinition = {
  name: "order",
  jobType: ORDER_SYNC,
  switches: ["order"],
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
  async isBookedOn({ ledger }, { id, connection_id, local_id }) {
    const others = (await ledger.ofOrders(connection_id, [local_id])).filter((one) => one.id !== id)
    // What was pulled from it is in the store, which an unlink could not take back.
    return others.some(
      (one) => one.link === "created" || one.intent || (one.origin === "remote" && one.remote),
    )
  },
  onUnlinked: ({ ledger }, record) => ledger.counterpart.forgetFollowers(record),
  skipCovers: "one_change_once_synced",
  // Skipping an edit does not stop the order's invoices and credit notes.
  runsAfterSkip: true,
  isPersonal: true,
}
