import type { MedusaContainer } from "@medusajs/framework/types"
import { Modules } from "@medusajs/framework/utils"
import { deleteReservationsWorkflow, updateReservationsWorkflow } from "@medusajs/medusa/core-flows"
import { syncService } from "../../modules/sync"
import { inStore } from "./refusal"
import type { StoreFulfillment } from "../types"

// Medusa's workflow makes a fulfillment and takes the stock. It then links it, registers it on the
// order and lowers the reservations side by side, so a crash can leave any of those three undone.
// Finding them takes SQL: each statement compares several modules' rows as of one moment, and
// separate reads through Query could mistake a workflow that is still running for a crash.

const UNREGISTERED = `
  select f.id from order_fulfillment link
  join fulfillment f on f.id = link.fulfillment_id and f.deleted_at is null and f.canceled_at is null
  where link.order_id = ? and link.deleted_at is null and f.metadata -> 'queue_hub' @> ?::jsonb
    and exists (select from fulfillment_item where fulfillment_id = f.id and line_item_id = any(?))
    and not exists (select from order_change_action a where a.order_id = link.order_id
      and a.action = 'FULFILL_ITEM' and a.reference_id = f.id and a.deleted_at is null)`

const OVER_RESERVED = `
  select r.id, needed.quantity::float8 from "order" o
  join order_item i on i.order_id = o.id and i.version = o.version and i.deleted_at is null
  join order_line_item li on li.id = i.item_id
  join reservation_item r on r.line_item_id = li.id and r.deleted_at is null
  join product_variant_inventory_item kit on kit.variant_id = li.variant_id
    and kit.inventory_item_id = r.inventory_item_id and kit.deleted_at is null,
  lateral (select (i.quantity - i.fulfilled_quantity) * kit.required_quantity) needed (quantity)
  where o.id = ? and li.id = any(?) and r.quantity > needed.quantity`

/** If a fulfillment of these items is linked to the order but not registered, registers it and returns true. */
export async function registerHalfMade(
  container: MedusaContainer,
  order_id: string,
  items: { id: string; quantity: number }[],
  origin: StoreFulfillment["origin"],
): Promise<boolean> {
  const [found] = await syncService(container).db.query<{ id: string }>(UNREGISTERED, [
    order_id,
    JSON.stringify(origin),
    items.map(({ id }) => id),
  ])
  if (!found) return false
  const fulfillment = { order_id, reference: Modules.FULFILLMENT, reference_id: found.id, items }
  await inStore(container.resolve(Modules.ORDER).registerFulfillment(fulfillment))
  return true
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
}
