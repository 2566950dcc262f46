import type { RemoteRecord, RemoteShipment } from "../../connectors/contract"
import type { Quantities, StoreOrder } from "../../medusa/types"
import { linesOf } from "../books/sale"
import { problem } from "../common/problem"
import type { Session } from "../connections/session"
import { readStoreValues } from "../mappings/store-values"
import { quantityIn, standingFulfillments } from "../orders/progress"

// Puts a remote's shipment into the store's terms.

export async function storeQuantitiesOf(
  session: Session,
  remoteOrder: RemoteRecord,
  order: StoreOrder,
  shipment: RemoteShipment,
): Promise<Quantities> {
  const items = linesOf(order).filter(({ kind }) => kind === "item")
  const quantities: Quantities = {}
  for (const { line_id, product_id, quantity } of shipment.lines) {
    let lines = items.filter(({ id }) => line_id && remoteOrder.lines?.[id] === line_id)
    if (!lines.length) {
      const products = await Promise.all(
        items.map(({ product }) => session.mapper.mappedIfAny("sku", product)),
      )
      lines = items.filter((_, index) => products[index] === product_id)
    }
    if (!lines.length) {
      throw problem(
        `${session.connection.name} shipped product ${product_id}, which order #${order.reference} does not have`,
        {
          code: "product_not_on_order",
          cause: "a product was shipped that is not on the order",
          remedy:
            "Add it to the order in the store and retry, or fulfil the order by hand and skip this.",
        },
      )
    }
    // Lines of the same product are filled in turn, and the last takes any excess.
    const earlier = standingFulfillments(order).filter(
      (one) => one.origin?.remote_id !== shipment.id,
    )
    let left = quantity
    for (const line of lines) {
      const room = line.quantity - quantityIn(earlier, line) - (quantities[line.id] ?? 0)
      const taken = line === lines.at(-1) ? left : Math.max(0, Math.min(left, room))
      quantities[line.id] = (quantities[line.id] ?? 0) + taken
      left -= taken
    }
  }
  return quantities
}

/** The store's location for the remote's, or else where the goods are reserved. */
export async function storeLocationOf(
  session: Session,
  order: StoreOrder,
  { location_id }: RemoteShipment,
): Promise<string | undefined> {
  const locations = await readStoreValues(session.sync.db, "location")
  const remoteIds = await Promise.all(
    locations.map((location) => session.mapper.mappedIfAny("location", location)),
  )
  const matches = locations.filter((_, index) => location_id && remoteIds[index] === location_id)
  return (matches.length === 1 ? matches[0] : order.reserved_at.at(0))?.key
}
