import type { Sql } from "../../../modules/sync/types"
import { orderIsErased } from "../erased"

// These are SQL because an import reads them for every order, mostly inside its transaction, which
// Query cannot join. The modules' services can, but take several statements for each of these.

export interface OrderState {
  /** This and the currency are `null` if the order was deleted from the store. */
  status: string | null
  currency_code: string | null
  /** Whether its customer was erased. */
  erased: boolean
  /** The lines of which any units are fulfilled. */
  fulfilled_line_ids: string[]
}

export async function readOrderState(db: Sql, order_id: string): Promise<OrderState> {
  const [state] = await db.query<OrderState>(
    `select o.status, o.currency_code, ${orderIsErased("wanted.id")} as erased, array(
      select i.item_id from order_item i
      where i.order_id = o.id and i.version = o.version and i.fulfilled_quantity > 0 and i.deleted_at is null
    ) as fulfilled_line_ids
    from (select ?::text as id) wanted left join "order" o on o.id = wanted.id and o.deleted_at is null`,
    [order_id],
  )
  return state
}

export interface UnfulfilledLine {
  id: string
  title: string
  sku: string | null
  requires_shipping: boolean
  /** The units that are left to fulfil. */
  quantity: string
}

export function readUnfulfilledLines(db: Sql, order_id: string): Promise<UnfulfilledLine[]> {
  return db.query(
    `select li.id, li.title, li.variant_sku as sku, li.requires_shipping, i.quantity - i.fulfilled_quantity as quantity
    from "order" o join order_item i on i.order_id = o.id and i.version = o.version and i.deleted_at is null
    join order_line_item li on li.id = i.item_id where o.id = ? and i.quantity > i.fulfilled_quantity order by li.id`,
    [order_id],
  )
}

export interface OrderPayment {
  id: string
  collection_id: string
  captured: string
  refunded: string
  /** The time of its first capture. */
  paid_at: Date | null
}

/** Includes the payments that staff entered in the store, so that an import pays nothing twice. */
export function readPayments(db: Sql, order_id: string): Promise<OrderPayment[]> {
  return db.query(
    `select p.id, p.payment_collection_id as collection_id,
      (select coalesce(sum(amount), 0) from capture where payment_id = p.id and deleted_at is null) as captured,
      (select coalesce(sum(amount), 0) from refund where payment_id = p.id and deleted_at is null) as refunded,
      (select min(created_at) from capture where payment_id = p.id and deleted_at is null) as paid_at
    from order_payment_collection link join payment p on p.payment_collection_id = link.payment_collection_id
    where link.order_id = ? and link.deleted_at is null and p.deleted_at is null order by p.id`,
    [order_id],
  )
}

/** The units of one inventory item that a line needs. */
export interface StockNeed {
  line_item_id: string
  inventory_item_id: string
  quantity: string
  /** `null` if the item is neither reserved nor stocked anywhere. */
  location_id: string | null
}

/**
 * Each need is placed where the line already has a reservation; else at the preferred location, if
 * that stocks the item; else at the location that has the most of it.
 */
export async function readStockNeeds(
  db: Sql,
  lines: Pick<UnfulfilledLine, "id" | "quantity">[],
  preferred_location_id: string | null,
): Promise<StockNeed[]> {
  if (!lines.length) return []
  return db.query(
    `select li.id as line_item_id, link.inventory_item_id, line.quantity * link.required_quantity as quantity, coalesce(
      (select min(location_id) from reservation_item
        where line_item_id = li.id and inventory_item_id = link.inventory_item_id and deleted_at is null),
      (select location_id from inventory_level where inventory_item_id = link.inventory_item_id and deleted_at is null
        order by location_id is not distinct from ? desc, stocked_quantity desc limit 1)
    ) as location_id
    from json_to_recordset(?) line (id text, quantity numeric) join order_line_item li on li.id = line.id
    join product_variant v on v.id = li.variant_id and v.manage_inventory
    join product_variant_inventory_item link on link.variant_id = v.id and link.deleted_at is null`,
    [preferred_location_id, JSON.stringify(lines)],
  )
}
