import { ORDER_SYNC } from "../orders/entity"
import { erasedBeforeShipping } from "../orders/erased"
import { ofOrder } from "../orders/of-order"
import { awaitsShipping } from "../orders/progress"
import { requestFor } from "../orders/requests"
import type { EntityDefinition } from "../records/entity"

/**
 * Watches an order whose customer was erased, until it ships. It sends nothing. It is a record of
 * its own because a failed order would hold up its refunds.
 */
export const erasureEntity: EntityDefinition = {
  name: "erasure",
  jobType: ORDER_SYNC,
  switches: ["order"],
  itemType: "order",
  title: (number) => `Check the shipping of erased order #${number}`,
  isSupportedBy: ({ orders }) => !!orders,
  push: ofOrder(async (attempt, { order }) => {
    if (awaitsShipping(order)) throw erasedBeforeShipping(attempt, order, true)
    return { seen: "false" }
  }),
  runsWhileOff: () => true,
  follows: {
    requests(session, { order, record, records }) {
      if (!order.erased || !record?.synced_at) return []
      const isWaiting = awaitsShipping(order)
      if (!isWaiting && !records.some(({ entity }) => entity === "erasure")) return []
      return [{ ...requestFor(session, order, "erasure"), seen: String(isWaiting) }]
    },
  },
  skipCovers: "everything",
}
