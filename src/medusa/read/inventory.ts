import type { Sql } from "../../modules/sync/types"
import type { StockDocument } from "../../connectors/documents"
import { CONNECTED_AT } from "./older-goods"
import { ACTION_QUANTITY, list, location } from "./sql"

// In SQL, because the levels, the reservations and the ledger must be read at one moment.

export type StoreItem = Omit<StockDocument, "external_id">

/** Units that the store has received back, and the remote may not have yet. */
export interface Returning {
  sellable: number
  damaged: number
}

export interface OwnedItem extends StoreItem {
  /**
   * By location id, what to add to the remote's available quantity to get the stocked quantity:
   * reservations that the remote has made too, less goods that left without its knowing.
   */
  offsets: Record<string, number>
  /** By location id. */
  returning: Record<string, Returning>
  /** By location id, the units that an open stock check may have a person put back in the remote. */
  in_question: Record<string, number>
}

export const reservedAt = ({ levels }: StoreItem, location_id: string): number =>
  levels.find(({ location }) => location.key === location_id)?.reserved ?? 0

/** The units that the store has sold at a location, and the remote does not know of. */
export const unknownSales = (item: OwnedItem, location_id: string): number =>
  reservedAt(item, location_id) - (item.offsets[location_id] ?? 0)

/** A key in the metadata of the fulfillments that we make. It is `false` until their stock is taken. */
export const STOCK_TAKEN = "queue_hub_stock_taken"

const LEVELS = list(`
  select ${location("l.location_id")} as location, l.stocked_quantity as stocked,
    l.reserved_quantity as reserved, l.stocked_quantity - l.reserved_quantity as available
  from inventory_level l where l.inventory_item_id = i.id and l.deleted_at is null
  order by l.location_id`)

const select = (more = ""): string => `
  select i.id, nullif(trim(i.sku), '') as sku, ${LEVELS} as levels ${more}
  from inventory_item i where i.id = any(:ids) and i.deleted_at is null`

// For each order line, the remote has set aside `known` units. The store has fulfilled some of
// them, and holds a reservation for the rest or for more. If the remote has cancelled the order, or
// holds its goods at another location than the store, it counts only the units that it was `told`
// have left. A fulfillment that a person skipped is theirs.
// Only `recent` units can have left without its knowing, since its count allows for the older ones.
const OFFSETS = `
  with sold as (
    select inventory_item_id, location_id, line_item_id, quantity as reserved from reservation_item
    where inventory_item_id = any(:ids) and line_item_id is not null and deleted_at is null
    union all
    select fi.inventory_item_id, f.location_id, fi.line_item_id, 0
    from queue_hub_record r
    join order_fulfillment link on link.order_id = r.local_id and link.deleted_at is null
    join fulfillment f on f.id = link.fulfillment_id and f.canceled_at is null
    join fulfillment_item fi on fi.fulfillment_id = f.id and fi.inventory_item_id = any(:ids)
    where r.connection_id = :connection_id and r.state in ('pending', 'failed')
      and r.entity = 'order' and not r.must_link
    union all
    select fi.inventory_item_id, f.location_id, fi.line_item_id, 0
    from queue_hub_record r
    join fulfillment f on f.id = r.local_id and f.canceled_at is null
    join fulfillment_item fi on fi.fulfillment_id = f.id and fi.inventory_item_id = any(:ids)
    where r.connection_id = :connection_id and r.state in ('pending', 'failed') and r.entity = 'fulfillment'
  ), lines as (
    select inventory_item_id, line_item_id, sum(reserved) as reserved,
      (array_agg(location_id order by reserved desc))[1] as location_id,
      (select order_id from order_item where item_id = line_item_id and deleted_at is null limit 1) as order_id
    from sold group by 1, 2
  ), offsets as (
    select inventory_item_id, location_id,
      sum(least(reserved, greatest(case when canceled or elsewhere then told else known end - fulfilled, -recent))) as quantity
    from lines, lateral (
      select coalesce(sum(fi.quantity), 0) as fulfilled, coalesce(sum(fi.quantity) filter (
        where r.remote is not null or f.metadata #>> '{queue_hub,connection_id}' = :connection_id
      ), 0) as told, coalesce(sum(fi.quantity) filter (
        where f.created_at >= ${CONNECTED_AT} or r.error ->> 'code' = 'goods_left_unsent'
      ), 0) as recent
      from fulfillment_item fi join fulfillment f on f.id = fi.fulfillment_id
      left join queue_hub_record r on (r.local_id, r.entity, r.connection_id) = (f.id, 'fulfillment', :connection_id)
      where fi.line_item_id = lines.line_item_id and fi.inventory_item_id = lines.inventory_item_id
        and f.canceled_at is null and f.deleted_at is null and fi.deleted_at is null and r.skipped_by is null
        and f.metadata -> '${STOCK_TAKEN}' is distinct from 'false'
    ) f, lateral (
      select coalesce(max((line ->> 'quantity')::numeric * coalesce(kit.required_quantity, 1)), 0) as known
      from queue_hub_record r
      cross join json_array_elements(r.sent -> 'lines') line
      left join product_variant_inventory_item kit on kit.variant_id = line ->> 'variant_id'
        and kit.inventory_item_id = lines.inventory_item_id and kit.deleted_at is null
      where r.connection_id = :connection_id and r.entity = 'order' and r.local_id = lines.order_id
        and r.sent ->> 'status' <> 'canceled' and r.sent ->> 'released' is distinct from 'false'
        and line ->> 'id' = lines.line_item_id
    ) k, lateral (
      select exists (
        select from queue_hub_record where connection_id = :connection_id and entity = 'remote_status'
          and local_id = lines.order_id and notes -> 'canceled_in_remote' = 'true'
      ) as canceled, exists (
        select from queue_hub_record r
        join queue_hub_mapping m on (m.connection_id, m.kind, m.key) = (:connection_id, 'location', lines.location_id)
        where (r.local_id, r.entity, r.connection_id) = (lines.order_id, 'order', :connection_id)
          and r.remote ->> 'location_id' <> m.remote_id
      ) as elsewhere
    ) c
    group by 1, 2
  )`

// Medusa raises the level while it confirms a receipt, and the ledger hears of it a moment later.
const RETURNING = `
  receipts as (
    select local_id as id from queue_hub_record
    where connection_id = :connection_id and state in ('pending', 'failed') and entity = 'return' and skipped_by is null
    union
    select c.id from order_change c
    where c.return_id is not null and c.change_type = 'return_receive' and c.deleted_at is null
      and c.status in ('pending', 'requested', 'confirmed')
      and coalesce(c.confirmed_at, now()) >= greatest(now() - interval '15 minutes',
        (select returns_since from queue_hub_connection where id = :connection_id))
      and c.metadata #>> '{queue_hub,connection_id}' is distinct from :connection_id
      and not exists (
        select from queue_hub_record r where (r.local_id, r.entity, r.connection_id) = (c.id, 'return', :connection_id)
      )
  ), returned as (
    select kit.inventory_item_id, ret.location_id,
      coalesce(sum(units) filter (where a.action = 'RECEIVE_RETURN_ITEM'), 0) as sellable,
      coalesce(sum(units) filter (where a.action = 'RECEIVE_DAMAGED_RETURN_ITEM'), 0) as damaged
    from receipts join order_change c on c.id = receipts.id
    join return ret on ret.id = c.return_id and ret.location_id is not null
    join order_change_action a on a.order_change_id = c.id and a.deleted_at is null
    join order_line_item li on li.id = a.details ->> 'reference_id'
    join product_variant_inventory_item kit on kit.variant_id = li.variant_id
      and kit.inventory_item_id = any(:ids) and kit.deleted_at is null,
    lateral (select ${ACTION_QUANTITY} * kit.required_quantity) counted (units)
    group by 1, 2
  )`

// The goods of older orders, while a person has yet to say whether the remote's stock is to lose them.
const IN_QUESTION = `
  checks as (
    select local_id as id from queue_hub_record
    where connection_id = :connection_id and state in ('pending', 'failed') and entity = 'stock_check'
  ), in_question as (
    select fi.inventory_item_id, f.location_id, sum(fi.quantity) as quantity
    from fulfillment_item fi
    join fulfillment f on f.id = fi.fulfillment_id and f.canceled_at is null and f.created_at < ${CONNECTED_AT}
    join order_fulfillment link on link.fulfillment_id = f.id and link.deleted_at is null
    join queue_hub_record r on (r.local_id, r.entity, r.connection_id) = (link.order_id, 'order', :connection_id)
    where exists (select from checks) and fi.inventory_item_id = any(:ids) and fi.deleted_at is null
      and r.notes ->> 'stock_check' in (select id from checks)
    group by 1, 2
  )`

export async function readItems(db: Sql, ids: readonly string[]): Promise<StoreItem[]> {
  return db.query(select(), { ids })
}

export async function readReservedItems(db: Sql, lineIds: string[]): Promise<StoreItem[]> {
  const rows = await db.query<{ id: string }>(
    "select inventory_item_id as id from reservation_item where line_item_id = any(?) and deleted_at is null",
    [lineIds],
  )
  return readItems(
    db,
    rows.map(({ id }) => id),
  )
}

export async function readOwnedItems(
  db: Sql,
  connection_id: string,
  ids: string[],
): Promise<OwnedItem[]> {
  const byLocation = (table: string): string =>
    `, (select coalesce(json_object_agg(location_id, quantity order by location_id), '{}')
    from ${table} where inventory_item_id = i.id) as ${table}`
  const returning = `, (select coalesce(json_object_agg(location_id,
      json_build_object('sellable', sellable, 'damaged', damaged) order by location_id), '{}')
    from returned where inventory_item_id = i.id) as "returning"`
  const more = byLocation("offsets") + returning + byLocation("in_question")
  const query = `${OFFSETS}, ${RETURNING}, ${IN_QUESTION} ${select(more)}`
  return db.queryWithoutJit(query, { ids, connection_id })
}

export interface ItemSku {
  id: string
  sku: string | null
}

const SKUS = "select id, sku from inventory_item where deleted_at is null"

/** A page of all items, by id. */
export function readItemSkusAfter(db: Sql, after: string, limit: number): Promise<ItemSku[]> {
  return db.query(`${SKUS} and id > ? order by id limit ?`, [after, limit])
}

/** The items that have any of the SKUs or any of the ids. */
export function findItemSkus(db: Sql, by: { skus: string[]; ids: string[] }): Promise<ItemSku[]> {
  return db.query(`${SKUS} and (sku = any(:skus) or id = any(:ids))`, by)
}
