import type { SourceStage } from "../../connectors/source"
import type { Sql } from "../../modules/sync/types"
import { orderIsErased } from "../../medusa/read/erased"

export const CONTACT_FIELDS = ["email", "billing_address", "shipping_address"] as const
export type ContactField = (typeof CONTACT_FIELDS)[number]

interface AppliedLine {
  id: string
  shipping: boolean
  /** The source's key when the line was written, and the variant or shipping option that it meant. */
  product?: string
  variation?: string
  no_sku?: boolean
  mapped_id?: string
}

/**
 * What the store's order has taken from the source. Only what the source changes is applied again,
 * so an edit in the store stays.
 */
export interface Applied {
  stage: SourceStage
  /** The key of the source's status that meant this stage. */
  status?: string
  /** The store's ids by `PricedLine.key`. */
  lines: Record<string, AppliedLine>
  /** Digests. An erasure empties it. */
  contact: Partial<Record<ContactField, string>>
  collection_id: string
  /** The source's ids. */
  refunds: string[]
  /** Those that wait for the order's payment. */
  deferred_refunds?: string[]
  edited_at?: string
}

export interface ImportedOrder {
  order_id: string
  connection_id: string
  revision: number
  applied: Applied
  /** The store's. `null` if the order was deleted there. */
  status: string | null
  currency_code: string | null
  erased: boolean
  fulfilled: boolean
  /** Another connection to the same shop has it. */
  taken: boolean
}

interface Key {
  shop: string
  source_id: string
  connection_id: string
}

export async function findImported(db: Sql, key: Key): Promise<ImportedOrder | undefined> {
  const rows = await db.query<ImportedOrder>(
    `select i.*, o.status, o.currency_code, ${orderIsErased("i.order_id")} as erased,
      exists (
        select from order_item where order_id = o.id and version = o.version and fulfilled_quantity > 0 and deleted_at is null
      ) as fulfilled,
      i.connection_id <> :connection_id and exists (select from queue_hub_connection where id = i.connection_id) as taken
    from queue_hub_imported_order i left join "order" o on o.id = i.order_id and o.deleted_at is null
    where shop = :shop and source_id = :source_id`,
    { ...key },
  )
  return rows[0]
}

/** The first write of an import's transaction, which only one attempt gets past. */
export async function claimImported(
  db: Sql,
  key: Key,
  order_id: string,
  revision = 0,
): Promise<void> {
  const rows = await db.query(
    `insert into queue_hub_imported_order as i (shop, source_id, connection_id, order_id)
    values (:shop, :source_id, :connection_id, :order_id)
    on conflict (shop, source_id) do update set revision = i.revision + 1, connection_id = :connection_id
    where i.revision = :revision returning 1`,
    { ...key, order_id, revision },
  )
  if (!rows.length) throw new Error("Another attempt changed the order while this one ran")
}

export async function saveApplied(db: Sql, order_id: string, applied: Applied): Promise<void> {
  await db.query("update queue_hub_imported_order set applied = ? where order_id = ?", [
    JSON.stringify(applied),
    order_id,
  ])
}

export async function forgetContacts(db: Sql, order_ids: string[]): Promise<void> {
  await db.query(
    `update queue_hub_imported_order set applied = applied || '{"contact": {}}', revision = revision + 1
    where order_id = any(?)`,
    [order_ids],
  )
}
