import type { RemoteShipment } from "../../connectors/contract"
import { collect } from "../../connectors/pages"
import { JobError } from "../../modules/queue"
import type { LedgerRecord } from "../../modules/sync/types"
import { linesOf } from "../books/sale"
import { digest } from "../common/digest"
import { identity } from "../orders/document"
import { isOurs } from "../orders/scope"
import { createFulfillment, shipFulfillment } from "../../medusa/write/fulfillments"
import { readOrders } from "../../medusa/read/orders"
import type { Quantities, StoreLine, StoreOrder } from "../../medusa/types"
import { readStoreValues } from "../mappings/store-values"
import { problem } from "../common/problem"
import { requireCapability, isUnfinished, type Attempt, waitFor } from "../records/attempt"
import { ofOrder, type SyncedOrder } from "../orders/of-order"

/** What the ledger keeps of each shipment that was looked at, by its remote id, for the poll to compare. */
export type ShipmentDigests = Record<string, string>

export function shipmentDigest({ lines, tracking }: RemoteShipment): string {
  return digest([lines, tracking])
}

/** Gives each of the remote's shipments of an order its fulfillment in the store. */
export const fetchShipments = ofOrder(async (attempt, synced) => {
  const { record, sync, connection } = attempt
  const shipments = await collect(
    requireCapability(attempt, attempt.remote.shipments?.list?.({ order: synced.remote })),
  )

  // Read after the shipments, so that any which we made ourselves has at least its intent here.
  const records = await sync.ledger.ofOrders(connection.id, [synced.order.id])
  const ours = records.filter(({ entity }) => entity === "fulfillment")
  await waitFor(
    attempt,
    ours,
    (other) => isUnfinished(other) && !other?.remote && other?.intent?.state === "open",
  )

  const [order] = await readOrders(sync.db, [synced.order.id])
  const standing = order.fulfillments.filter(({ canceled_at }) => !canceled_at)
  const isStores = ({ id, external_id }: RemoteShipment): boolean =>
    ours.some(({ remote }) => remote?.id === id) ||
    standing.some((one) => identity("fulfillment", one.id).external_id === external_id)
  const entered = enteredBeforeLink(attempt, { ...synced, order }, ours)
  const refusals: JobError[] = []
  for (const shipment of shipments.filter((one) => !isStores(one))) {
    // One parcel that the store cannot take holds up no other.
    await apply(attempt, synced, shipment, entered).catch((error) => {
      if (!JobError.is(error) || error.kind !== "validation") throw error
      refusals.push(error)
    })
  }
  const sent: ShipmentDigests = Object.fromEntries(
    shipments.map((one) => [one.id, shipmentDigest(one)]),
  )
  const last = shipments.at(-1)
  if (!last) return { skip: `${connection.name} has shipped nothing yet` }
  const remote = { id: last.id, number: last.number, url: last.url }
  if (refusals.length) {
    await sync.ledger.advance(record, { sent })
    throw refusals[0]
  }
  await sync.ledger.advance(record, { sent, remote, synced_at: new Date() })
  return {}
})

/** The goods of a linked order that both sides shipped by other means, each in its own records. */
function enteredBeforeLink(
  attempt: Attempt,
  { order, parent }: SyncedOrder,
  ours: LedgerRecord[],
): Quantities {
  const fulfillments = order.fulfillments.filter(
    (one) =>
      !one.canceled_at &&
      one.origin?.connection_id !== attempt.connection.id &&
      !isOurs(attempt, order, parent, one) &&
      !ours.some(({ local_id, remote }) => local_id === one.id && remote),
  )
  return Object.fromEntries(linesOf(order).map((line) => [line.id, totalOf(fulfillments, line)]))
}

/** Takes from `entered` the goods that need no new fulfillment. */
async function apply(
  attempt: Attempt,
  synced: SyncedOrder,
  shipment: RemoteShipment,
  entered: Quantities,
): Promise<void> {
  const { container, sync, connection } = attempt
  const created_at = new Date(shipment.shipped_at ?? Date.now()).toISOString()
  const isOld = !isOurs(attempt, synced.order, synced.parent, { created_at })
  // Dated as it happened, an old shipment is not ours to invoice.
  const origin = {
    connection_id: connection.id,
    remote_id: shipment.id,
    ...(isOld && { shipped_at: created_at }),
  }
  const read = async (): Promise<StoreOrder> => (await readOrders(sync.db, [synced.order.id]))[0]
  // The mark on a fulfillment is what keeps it from being made twice, whatever the ledger missed.
  const made = ({ fulfillments }: StoreOrder): StoreOrder["fulfillments"] =>
    fulfillments.filter(
      (one) => one.origin?.connection_id === connection.id && one.origin.remote_id === shipment.id,
    )

  let order = await read()
  const quantities = await quantitiesOf(attempt, synced, order, shipment)
  const missing = linesOf(order).flatMap((line) => {
    const known = Math.min(quantities[line.id] ?? 0, entered[line.id] ?? 0)
    entered[line.id] -= known
    const quantity = (quantities[line.id] ?? 0) - known - totalOf(made(order), line)
    const open =
      line.quantity -
      totalOf(
        order.fulfillments.filter(({ canceled_at }) => !canceled_at),
        line,
      )
    // The rest of a linked order was entered in the store by other means.
    if (quantity <= 0 || (synced.parent.linked && open === 0)) return []
    if (quantity <= open && order.status !== "canceled") return [{ line, quantity }]
    if (isOld) return []
    const state = order.status === "canceled" ? "is cancelled" : `has ${open} left to ship`
    throw problem(
      `${connection.name} shipped ${quantity} of ${line.product.label}, and order #${order.reference} ${state}`,
      {
        cause: "more was shipped than the store has open",
        remedy:
          "Find out whether it went out twice. Correct the order in the store and retry, or skip this.",
      },
    )
  })

  if (missing.length) {
    attempt.signal.throwIfAborted()
    await createFulfillment(container, order, missing, {
      origin,
      location_id: await locationOf(attempt, order, shipment),
    })
    order = await read()
  }
  for (const fulfillment of made(order).filter(({ canceled_at }) => !canceled_at)) {
    await shipFulfillment(container, order, fulfillment, shipment.tracking)
  }
}

function totalOf(fulfillments: StoreOrder["fulfillments"], line: StoreLine): number {
  return fulfillments.reduce((total, { quantities }) => total + (quantities[line.id] ?? 0), 0)
}

async function quantitiesOf(
  attempt: Attempt,
  { remote }: SyncedOrder,
  order: StoreOrder,
  shipment: RemoteShipment,
): Promise<Quantities> {
  const items = linesOf(order).filter(({ kind }) => kind === "item")
  const quantities: Quantities = {}
  for (const { line_id, product_id, quantity } of shipment.lines) {
    let lines = items.filter(({ id }) => line_id && remote.lines?.[id] === line_id)
    if (!lines.length) {
      const products = await Promise.all(
        items.map(({ product }) => attempt.mapper.mappedIfAny("sku", product)),
      )
      lines = items.filter((_, index) => products[index] === product_id)
    }
    if (!lines.length) {
      throw problem(
        `${attempt.connection.name} shipped product ${product_id}, which order #${order.reference} does not have`,
        {
          cause: "a product was shipped that is not on the order",
          remedy:
            "Add it to the order in the store and retry, or fulfil the order by hand and skip this.",
        },
      )
    }
    // Lines of the same product are filled in turn, and the last takes any excess.
    const earlier = order.fulfillments.filter(
      (one) => !one.canceled_at && one.origin?.remote_id !== shipment.id,
    )
    let left = quantity
    for (const line of lines) {
      const room = line.quantity - totalOf(earlier, line) - (quantities[line.id] ?? 0)
      const taken = line === lines.at(-1) ? left : Math.max(0, Math.min(left, room))
      quantities[line.id] = (quantities[line.id] ?? 0) + taken
      left -= taken
    }
  }
  return quantities
}

/** The store's location for the remote's, or else where the goods are reserved. */
async function locationOf(
  attempt: Attempt,
  order: StoreOrder,
  { location_id }: RemoteShipment,
): Promise<string | undefined> {
  const locations = await readStoreValues(attempt.sync.db, "location")
  const remoteIds = await Promise.all(
    locations.map((location) => attempt.mapper.mappedIfAny("location", location)),
  )
  const matches = locations.filter((_, index) => location_id && remoteIds[index] === location_id)
  return (matches.length === 1 ? matches[0] : order.reserved_at.at(0))?.key
}
