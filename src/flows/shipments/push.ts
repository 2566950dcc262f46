import { mayHaveArrived } from "../../modules/sync/ledger"
import { shipmentDocument } from "../orders/document"
import { fulfillmentDigest } from "../orders/requests"
import { loaders } from "../records/loaders"
import { mustLink, takesRemoteStock, whyExcluded } from "../orders/scope"
import { send } from "../records/send"
import { problem } from "../common/problem"
import { GONE, type Outcome, type Attempt } from "../records/attempt"
import { ofOrder, ORDER_SKIPPED, skipIfBookedElsewhere, waitForEdits } from "../orders/of-order"

export const UNANNOUNCED = "goods left for an order that is not sent"

export async function syncFulfillment(attempt: Attempt): Promise<Outcome> {
  const { record, sync, connection } = attempt
  const local_id = record.order_id ?? ""
  const parent = await loaders(sync).record.load({ ...record, entity: "order", local_id })
  if (parent && (parent.synced_at || !parent.skipped_by)) return sendFulfillment(attempt)

  const order = await loaders(sync).order.load(local_id)
  const fulfillment = order?.fulfillments.find(({ id }) => id === record.local_id)
  if (!order || !fulfillment) return GONE
  if (!parent && !whyExcluded(attempt, order) && !mustLink(attempt, order, parent))
    return sendFulfillment(attempt)
  if (fulfillment.canceled_at || !takesRemoteStock(attempt, fulfillment))
    return { skip: ORDER_SKIPPED }
  throw problem(
    `Order #${order.reference} took goods from "${fulfillment.location.label}", and ${connection.name}, which counts its stock, does not get that order`,
    {
      cause: UNANNOUNCED,
      remedy: `Make sure that they are taken off the stock in ${connection.name}, then skip this. Until then, the store sells that much less.`,
    },
  )
}

/** Tells the remote what the store has fulfilled itself, so that it is not shipped twice. */
const sendFulfillment = ofOrder(async (attempt, synced) => {
  const {
    record,
    remote: { shipments },
    connection: { name },
  } = attempt
  const { order } = synced
  const fulfillment = order.fulfillments.find(({ id }) => id === record.local_id)
  if (!fulfillment) return GONE
  const seen = fulfillmentDigest(fulfillment)

  if (fulfillment.canceled_at) {
    if (!mayHaveArrived(record)) {
      return { seen, skip: "It was cancelled before it was sent" }
    }
    throw problem(
      `A fulfillment of order #${order.reference} was cancelled after it was sent to ${name}`,
      {
        cause: "a fulfillment was cancelled after it was sent",
        remedy: `Reverse the shipment in ${name}, then skip this.`,
      },
    )
  }
  const elsewhere = skipIfBookedElsewhere(attempt, synced, fulfillment)
  if (elsewhere) return elsewhere
  const save = shipments?.save?.bind(shipments)
  if (!save) {
    throw problem(
      `Order #${order.reference} was fulfilled in the store, and ${name} may ship it again`,
      {
        cause: "fulfilled in the store",
        remedy: `Keep ${name} from shipping these goods, then skip this.`,
      },
    )
  }
  await waitForEdits(attempt, synced)
  await send(attempt, shipmentDocument(order, fulfillment, attempt.time_zone), {
    essence: ({ tracking, custom_fields }) => [tracking, custom_fields],
    save: (write) => save({ ...write, order: synced.remote }),
  })
  return { seen }
})
