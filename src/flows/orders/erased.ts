import type { JobError } from "../../modules/queue"
import { linesOf } from "../books/sale"
import { statusOf } from "./document"
import type { StoreOrder } from "../../medusa/types"
import { problem } from "../common/problem"
import { type Attempt } from "../records/attempt"

const UNSHIPPED = ["pending", "requires_action", "partially_shipped"]

export function awaitsShipping(order: StoreOrder): boolean {
  return (
    UNSHIPPED.includes(statusOf(order)) && linesOf(order).some((line) => line.requires_shipping)
  )
}

export function unshippedProblem(
  { connection: { name } }: Attempt,
  order: StoreOrder,
  sent: boolean,
): JobError {
  return problem(`The customer of order #${order.reference} was erased before it had shipped`, {
    cause: `the customer was erased before the order was ${sent ? "shipped" : "sent"}`,
    remedy: sent
      ? `Let ${name} ship it before you erase them there, or cancel it. Either ends this problem.`
      : `${name} cannot be given the address. Ship it from the store or cancel it, then retry; or skip it.`,
  })
}
