import type { Context } from "@medusajs/framework/types"
import { generateEntityId, Modules } from "@medusajs/framework/utils"
import type { Sql } from "../../../modules/sync/types"
import { problem } from "../../common/problem"
import { SHIPPED_BY_SOURCE } from "../../../medusa/read/imported"
import type { Plan } from "../plan"
import { type Action, changeOrder } from "./order"
import type { StoreTransaction } from "./transaction"

export interface OpenLine {
  id: string
  title: string
  sku: string | null
  requires_shipping: boolean
  /** Not yet fulfilled. */
  quantity: string
}

interface Holding {
  line_item_id: string
  inventory_item_id: string
  location_id: string
  quantity: string
}

/** The module's public method would have the provider ship the goods again. */
interface FulfillmentRows {
  fulfillmentService_: { create(data: object, context: Context): Promise<{ id: string }> }
}

export function readOpenLines(db: Sql, order_id: string): Promise<OpenLine[]> {
  return db.query(
    `select li.id, li.title, li.variant_sku as sku, li.requires_shipping, i.quantity - i.fulfilled_quantity as quantity
    from "order" o join order_item i on i.order_id = o.id and i.version = o.version and i.deleted_at is null
    join order_line_item li on li.id = i.item_id where o.id = ? and i.quantity > i.fulfilled_quantity order by li.id`,
    [order_id],
  )
}

function locationOf({ place }: Plan): string {
  if (place.location_id) return place.location_id
  const cause = "the store has no stock location"
  throw problem("The order's goods need a stock location, and the store has none", {
    cause,
    remedy: "Add one under Settings, Locations & Shipping, then retry.",
  })
}

export async function recordShipment(
  store: StoreTransaction,
  order_id: string,
  plan: Plan,
  lines: OpenLine[],
): Promise<void> {
  const { completed_at, updated_at } = plan.order
  const at = new Date(completed_at ?? updated_at)
  const [provider] = await store.db.query<{ id: string }>(
    "select id from fulfillment_provider order by id <> 'manual_manual', id limit 1",
  )
  const data = {
    location_id: locationOf(plan),
    provider_id: provider?.id,
    requires_shipping: lines.some((line) => line.requires_shipping),
    created_at: at,
    packed_at: at,
    shipped_at: at,
    metadata: { [SHIPPED_BY_SOURCE]: true },
    items: lines.map(({ id, title, sku, quantity }) => {
      return { line_item_id: id, title, sku: sku ?? "", barcode: "", quantity }
    }),
  }
  const { id } = await store.call(
    store.container.resolve<FulfillmentRows>(Modules.FULFILLMENT as string),
    ({ fulfillmentService_ }, context) => fulfillmentService_.create(data, context),
  )
  await store.db.query(
    "insert into order_fulfillment (id, order_id, fulfillment_id) values (?, ?, ?)",
    [generateEntityId(undefined, "ordful"), order_id, id],
  )
  await changeOrder(store, order_id, undefined, () =>
    (["FULFILL_ITEM", "SHIP_ITEM"] as const).flatMap((action) =>
      lines.map((line): Action => ({
        action,
        reference: Modules.FULFILLMENT,
        reference_id: id,
        details: { reference_id: line.id, quantity: line.quantity },
      })),
    ),
  )
}

/** What the lines need: where it is reserved already, else at the import's location if that stocks it. */
async function readNeeds(
  store: StoreTransaction,
  plan: Plan,
  lines: OpenLine[],
): Promise<Holding[]> {
  if (!lines.length) return []
  const needs = await store.db.query<Holding>(
    `select li.id as line_item_id, link.inventory_item_id, line.quantity * link.required_quantity as quantity, coalesce(
      (select min(location_id) from reservation_item
        where line_item_id = li.id and inventory_item_id = link.inventory_item_id and deleted_at is null),
      (select location_id from inventory_level where inventory_item_id = link.inventory_item_id and deleted_at is null
        order by location_id is not distinct from ? desc, stocked_quantity desc limit 1)
    ) as location_id
    from json_to_recordset(?) line (id text, quantity numeric) join order_line_item li on li.id = line.id
    join product_variant v on v.id = li.variant_id and v.manage_inventory
    join product_variant_inventory_item link on link.variant_id = v.id and link.deleted_at is null`,
    [plan.place.location_id, JSON.stringify(lines)],
  )
  return needs.map((need) => ({ ...need, location_id: need.location_id ?? locationOf(plan) }))
}

/**
 * Releases, reserves and takes stock, whatever is available, and then commits: Medusa guards a
 * level with a lock that a checkout waits for, and that must last until the new figure shows.
 */
export async function moveStockAndCommit(
  store: StoreTransaction,
  plan: Plan,
  moves: { release: string[]; reserve: OpenLine[]; take: OpenLine[] },
): Promise<void> {
  const inventory = store.container.resolve(Modules.INVENTORY)
  const held = await store.db.query<Holding>(
    "select line_item_id, inventory_item_id from reservation_item where line_item_id = any(?) and deleted_at is null",
    [moves.release],
  )
  const reserve = await readNeeds(store, plan, moves.reserve)
  const take = await readNeeds(store, plan, moves.take)
  const ids = [...new Set([...held, ...reserve, ...take].map((one) => one.inventory_item_id))]
  if (!ids.length) return store.commit()

  await store.container.resolve(Modules.LOCKING).execute(ids, async () => {
    const levels = await store.db.query<Pick<Holding, "inventory_item_id" | "location_id">>(
      `select inventory_item_id, location_id from inventory_level
      where inventory_item_id = any(?) and deleted_at is null order by id for update`,
      [ids],
    )
    for (const { inventory_item_id, location_id } of [...reserve, ...take]) {
      if (levels.some((level) => level.inventory_item_id === inventory_item_id)) continue
      const level = { inventory_item_id, location_id }
      await store.call(inventory, (_, context) => inventory.createInventoryLevels(level, context))
      levels.push(level)
    }
    for (const id of new Set(held.map(({ line_item_id }) => line_item_id)))
      await store.call(inventory, (_, context) =>
        inventory.deleteReservationItemsByLineItem(id, context),
      )
    for (const { inventory_item_id: item, location_id, quantity } of take)
      await store.call(inventory, (_, context) =>
        inventory.adjustInventory(item, location_id, `-${quantity}`, context),
      )
    if (reserve.length) {
      const reservations = reserve.map((need) => ({ ...need, allow_backorder: true }))
      await store.call(inventory, (_, context) =>
        inventory.createReservationItems(reservations, context),
      )
    }
    await store.commit()
  })
}
