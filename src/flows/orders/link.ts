import type { RemoteRecord } from "../../connectors/contract"
import type { OrderDocument } from "../../connectors/documents"
import { mayHaveArrived } from "../../modules/sync/ledger"
import type { Connection } from "../../modules/sync/types"
import { adopt, onlyMatch } from "../records/linking"
import { handoverOf, isBeforeStart, mustLink } from "./scope"
import type { StoreOrder } from "../../medusa/types"
import { problem } from "../common/problem"
import { type Attempt } from "../records/attempt"
import { differenceOf } from "../records/verify"

/** Why the remote's order with the same reference cannot be taken for the store's. */
export function objectionTo(
  connection: Connection,
  { reference, status, total, currency_code }: OrderDocument,
  match: RemoteRecord,
): { message: string; cause: string; remedy: string } | undefined {
  const { name } = connection
  if (match.inactive && status !== "canceled") {
    return {
      message: `${name} has order #${reference} as ${match.number ?? match.id}, which is cancelled or unconfirmed`,
      cause: "the order with the same reference is cancelled or unconfirmed",
      remedy: `Confirm it in ${name} or change its reference there, then retry.`,
    }
  }
  const difference = differenceOf(connection, { total, currency_code }, match)
  return (
    difference && {
      message: difference.message,
      cause: "the order with the same reference has another amount",
      remedy: `If it is the same order, link it. If not, change its reference in ${name} and retry.`,
    }
  )
}

/** Looks for an order that may have reached the remote by another road, and takes it if it has. */
export async function linkByReference(
  attempt: Attempt,
  order: StoreOrder,
  document: OrderDocument,
): Promise<void> {
  const { record, connection, remote } = attempt
  const handover =
    record.handover ?? (isBeforeStart(attempt, order) ? handoverOf(attempt, order) : null)
  const required = mustLink(attempt, order, record)
  // After a refusal it looks again, since someone may have entered the order by hand.
  if (!handover || mayHaveArrived(record) || (required && record.intent)) return
  if (required && remote.orders?.uses_store_ids)
    return adopt(attempt, { id: order.id }, { handover })

  const { id, external_id, reference } = document
  const found = (await remote.orders?.find?.({ id, external_id, reference })) ?? []
  // An earlier connection sent it. Sending everything again doubles nothing, and fills any gap.
  if (!required && found.some((one) => one.external_id === external_id)) return
  const match = onlyMatch(attempt, found, "order", "reference")
  if (match) {
    const objection = objectionTo(connection, document, match)
    if (!objection) return adopt(attempt, match, { handover })
    const { message, ...advice } = objection
    throw problem(message, { ...advice, fix: { type: "link", backfill: false } })
  }
  if (!required) return
  const why = isBeforeStart(attempt, order)
    ? "is from before the start date"
    : "is not sent, as order sync is off"
  throw problem(
    `Order #${order.reference} ${why}, and ${connection.name} has no order with its reference`,
    {
      cause: `the order ${why}`,
      remedy: `Link it to its order in ${connection.name}, send it there in full, or skip it and book what follows by hand.`,
      fix: { type: "link", backfill: true },
    },
  )
}
