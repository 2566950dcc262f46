import type { StoreOrder } from "../../medusa/types"
import type { JobError } from "../../modules/queue"
import { problem } from "../common/problem"
import type { Session } from "../connections/session"

/** The problem of an order whose customer was erased while it still had to be shipped. */
export function erasedBeforeShipping(
  { connection: { name } }: Session,
  order: StoreOrder,
  wasSent: boolean,
): JobError {
  return problem(`The customer of order #${order.reference} was erased before it had shipped`, {
    code: "erased_before_shipping",
    cause: `the customer was erased before the order was ${wasSent ? "shipped" : "sent"}`,
    remedy: wasSent
      ? `Let ${name} ship it before you erase them there, or cancel it. Either ends this problem.`
      : `${name} cannot be given the address. Ship it from the store or cancel it, then retry; or skip it.`,
  })
}
