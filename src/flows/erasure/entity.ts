import { awaitsShipping, unshippedProblem } from "../orders/erased"
import { ofOrder } from "../orders/of-order"

/** A record of its own, since a failed order would hold up its refunds. It sends nothing. */
export const checkErasure = ofOrder(async (task, { order }) => {
  if (awaitsShipping(order)) throw unshippedProblem(task, order, true)
  return { seen: "false" }
})
