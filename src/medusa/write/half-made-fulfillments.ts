import type { MedusaContainer } from "@medusajs/framework/types"
import {
  ContainerRegistrationKeys,
  MathBN,
  Modules,
  OrderWorkflowEvents,
} from "@medusajs/framework/utils"
import { deleteReservationsWorkflow, updateReservationsWorkflow } from "@medusajs/medusa/core-flows"
import { syncService } from "../../modules/sync"
import { setStockTaken } from "./fulfillment-stock"
import { recountReserved } from "./level-locks"
import { inStore } from "./refusal"
import type { Quantities, StoreFulfillment, StoreOrder } from "../types"

// Medusa's workflow saves a fulfillment, calls its provider and takes the stock. It then links it,
// registers it on the order and lowers the reservations side by side. A crash can fall between any
// two of these. Finding what is left takes SQL, which compares several modules' rows as of one moment.

/** A fulfillment counts a kit's parts, where the order counts kits. */
const UNREGISTERED = `
  select f.id, array_remove(array_agg(distinct fi.inventory_item_id), null) as item_ids,
    json_object_agg(fi.line_item_id, fi.quantity / coalesce(kit.required_quantity, 1)) as quantities
  from fulfillment f
  join fulfillment_item fi on fi.fulfillment_id = f.id and fi.deleted_at is null
  join order_line_item li on li.id = fi.line_item_id
  left join product_variant_inventory_item kit on kit.variant_id = li.variant_id
    and kit.inventory_item_id = fi.inventory_item_id and kit.deleted_at is null
  where f.id in (select fulfillment_id from fulfillment_item
      where line_item_id = any(:line_ids) and deleted_at is null)
    and f.deleted_at is null and f.canceled_at is null and f.metadata -> 'queue_hub' @> :shipment::jsonb
    and not exists (select from order_change_action a where a.order_id = :order_id
      and a.action = 'FULFILL_ITEM' and a.reference_id = f.id and a.deleted_at is null)
  group by f.id order by f.id desc limit 1`

const OVER_RESERVED = `
  select r.id, needed.quantity::float8 from "order" o
  join order_item i on i.order_id = o.id and i.version = o.version and i.deleted_at is null
  join order_line_item li on li.id = i.item_id
  join reservation_item r on r.line_item_id = li.id and r.deleted_at is null
  join product_variant_inventory_item kit on kit.variant_id = li.variant_id
    and kit.inventory_item_id = r.inventory_item_id and kit.deleted_at is null,
  lateral (select (i.quantity - i.fulfilled_quantity) * kit.required_quantity) needed (quantity)
  where o.id = ? and li.id = any(?) and r.quantity > needed.quantity`

const ITEMS_OF_LINES = `
  select distinct inventory_item_id as id from fulfillment_item
  where line_item_id = any(?) and inventory_item_id is not null and deleted_at is null`

export type Origin = NonNullable<StoreFulfillment["origin"]>

export interface HalfMade {
  id: string
  item_ids: string[]
  quantities: Quantities
}

/** The fulfillment of any of these lines that was made for this shipment, if the order does not count it yet. */
export async function findUnregistered(
  container: MedusaContainer,
  order_id: string,
  line_ids: string[],
  origin: Origin,
): Promise<HalfMade | undefined> {
  const shipment = JSON.stringify({
    connection_id: origin.connection_id,
    remote_id: origin.remote_id,
  })
  const { db } = syncService(container)
  const [found] = await db.query<HalfMade>(UNREGISTERED, { order_id, line_ids, shipment })
  return found
}

/**
 * Takes its stock if that is still to do, and registers it; shipping it does the rest. Its provider
 * is not called again, since it may have bought a label already.
 */
export async function registerHalfMade(
  container: MedusaContainer,
  order_id: string,
  halfMade: HalfMade,
  no_notification: boolean | undefined,
): Promise<void> {
  const { id, quantities } = halfMade
  await setTakenUnderLock(container, halfMade, true)
  await linkToOrder(container, order_id, id)
  const items = Object.entries(quantities).map(([line, quantity]) => ({ id: line, quantity }))
  const fulfillment = { order_id, reference: Modules.FULFILLMENT, reference_id: id, items }
  await inStore(container.resolve(Modules.ORDER).registerFulfillment(fulfillment))
  // The workflow holds its events back until it ends, which it never did.
  await container.resolve(Modules.EVENT_BUS).emit({
    name: OrderWorkflowEvents.FULFILLMENT_CREATED,
    data: { order_id, fulfillment_id: id, no_notification },
  })
}

/** Undoes a shipment's half-made fulfillment if the order has since been cancelled, edited or fulfilled past it. */
export async function cancelHalfMadeIfOvertaken(
  container: MedusaContainer,
  order: StoreOrder,
  origin: Origin,
): Promise<void> {
  const line_ids = Object.values(order.lines).flatMap((lines) => lines.map(({ id }) => id))
  const halfMade = await findUnregistered(container, order.id, [...new Set(line_ids)], origin)
  if (!halfMade) return
  const standing = order.fulfillments.filter(({ canceled_at }) => !canceled_at)
  const fits = Object.keys(halfMade.quantities).every((line_id) => {
    const ordered = order.lines[order.version].find(({ id }) => id === line_id)?.quantity ?? 0
    const quantities = [...standing, halfMade].map((one) => one.quantities[line_id] ?? 0)
    return MathBN.lte(MathBN.sum(...quantities), ordered)
  })
  if (fits && order.status !== "canceled") return
  await setTakenUnderLock(container, halfMade, false)
  await inStore(container.resolve(Modules.FULFILLMENT).cancelFulfillment(halfMade.id))
}

function setTakenUnderLock(
  container: MedusaContainer,
  { id, item_ids }: HalfMade,
  taken: boolean,
): Promise<unknown> {
  const locking = container.resolve(Modules.LOCKING)
  return inStore(locking.execute(item_ids, () => setStockTaken(container, id, taken)))
}

/** Does nothing if they are linked already. */
export async function linkToOrder(
  container: MedusaContainer,
  order_id: string,
  fulfillment_id: string,
): Promise<void> {
  const link = { [Modules.ORDER]: { order_id }, [Modules.FULFILLMENT]: { fulfillment_id } }
  await container.resolve(ContainerRegistrationKeys.LINK).create(link)
}

/** Lowers these lines' reservations to what is left to fulfil. */
export async function releaseFulfilled(
  container: MedusaContainer,
  order_id: string,
  line_ids: string[],
): Promise<void> {
  const { db } = syncService(container)
  const rows = await db.query<{ id: string; quantity: number }>(OVER_RESERVED, [order_id, line_ids])
  const updates = rows.filter(({ quantity }) => quantity > 0)
  const ids = rows.filter(({ quantity }) => quantity <= 0).map(({ id }) => id)
  if (updates.length)
    await inStore(updateReservationsWorkflow(container).run({ input: { updates } }))
  if (ids.length) await inStore(deleteReservationsWorkflow(container).run({ input: { ids } }))
  const items = await db.query<{ id: string }>(ITEMS_OF_LINES, [line_ids])
  await recountReserved(
    container,
    items.map(({ id }) => id),
  )
}
