import type { SourceStage } from "../../connectors/source"
import type { Sql } from "../../modules/sync/types"
import { type OrderState, readOrderState } from "../../medusa/read/import/orders"

export const CONTACT_FIELDS = ["email", "billing_address", "shipping_address"] as const
export type ContactField = (typeof CONTACT_FIELDS)[number]

export interface AppliedLine {
  /** The line's id in the store. */
  id: string
  shipping: boolean
  /** These three are how the source named the product when the line was written. */
  product?: string
  variation?: string
  no_sku?: boolean
  /** The store's variant or shipping option to which that product was mapped. */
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
  /** By `PricedLine.key`. */
  lines: Record<string, AppliedLine>
  /** A digest of each field, to tell when the source changes it. An erasure empties this. */
  contact: Partial<Record<ContactField, string>>
  collection_id: string
  /** The source's ids of the refunds that the store has recorded. */
  refunds: string[]
  /** The source's ids of refunds that cannot be recorded until the order is paid. */
  deferred_refunds?: string[]
  /** When an import last changed the order's lines. */
  edited_at?: string
}

export interface ImportedOrder extends OrderState {
  order_id: string
  connection_id: string
  revision: number
  applied: Applied
  /** Whether another connection to the same shop has imported it. */
  taken: boolean
}

export interface ImportKey {
  shop: string
  source_id: string
  connection_id: string
}

export async function findImported(db: Sql, key: ImportKey): Promise<ImportedOrder | undefined> {
  const [row] = await db.query<Omit<ImportedOrder, keyof OrderState>>(
    `select i.*,
      i.connection_id <> :connection_id and exists (select from queue_hub_connection where id = i.connection_id) as taken
    from queue_hub_imported_order i
    where shop = :shop and source_id = :source_id`,
    { ...key },
  )
  return row && { ...row, ...(await readOrderState(db, row.order_id)) }
}

/**
 * The first write of an import's transaction. Of two attempts that planned from the same revision,
 * the second waits here for the first, and then fails.
 */
export async function claimImported(
  db: Sql,
  key: ImportKey,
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

/** Also raises the revision, so that an import planned before the erasure cannot write them back. */
export async function forgetContacts(db: Sql, order_ids: string[]): Promise<void> {
  await db.query(
    `update queue_hub_imported_order set applied = applied || '{"contact": {}}', revision = revision + 1
    where order_id = any(?)`,
    [order_ids],
  )
}
