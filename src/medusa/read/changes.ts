import type { Sql } from "../../modules/sync/types"

// The sweep reads tables, since Medusa's services can neither page by time and id together nor
// lead from a row to the entity that it is part of in one statement.

/** A table of Medusa's, and how a row `t` of it leads to the entity that it is part of. */
export interface Source {
  table: string
  target: "order" | "customer" | "inventory"
  /** SQL for that entity's id. */
  id: string
}

/** For the table that holds the entity's own row. */
const OWN_ID = "t.id"

const orderOfCollection = (id: string): string =>
  `(select order_id from order_payment_collection where payment_collection_id = ${id} and deleted_at is null limit 1)`
const orderOfPayment = orderOfCollection(
  "(select payment_collection_id from payment where id = t.payment_id)",
)
const orderOfFulfillment = (id: string): string =>
  `(select order_id from order_fulfillment where fulfillment_id = ${id} and deleted_at is null limit 1)`

export const SOURCES = [
  { table: "order", target: "order", id: OWN_ID },
  {
    table: "order_address",
    target: "order",
    id: `(select id from "order" where (shipping_address_id = t.id or billing_address_id = t.id) and deleted_at is null limit 1)`,
  },
  { table: "payment", target: "order", id: orderOfCollection("t.payment_collection_id") },
  { table: "capture", target: "order", id: orderOfPayment },
  { table: "refund", target: "order", id: orderOfPayment },
  { table: "fulfillment", target: "order", id: orderOfFulfillment(OWN_ID) },
  { table: "fulfillment_label", target: "order", id: orderOfFulfillment("t.fulfillment_id") },
  { table: "customer", target: "customer", id: OWN_ID },
  { table: "customer_address", target: "customer", id: "t.customer_id" },
  { table: "inventory_item", target: "inventory", id: OWN_ID },
  { table: "inventory_level", target: "inventory", id: "t.inventory_item_id" },
] as const satisfies Source[]
export type SourceTable = (typeof SOURCES)[number]["table"]

const PAGE_SIZE = 200

const distinct = (rows: { target: string | null }[]): string[] => [
  ...new Set(rows.flatMap(({ target }) => target ?? [])),
]

export async function targetsOf(
  db: Sql,
  { table, id }: Source,
  rowIds: readonly string[],
): Promise<string[]> {
  if (id === OWN_ID) return [...new Set(rowIds)]
  return distinct(
    await db.query(`select ${id} as target from "${table}" t where t.id = any(?)`, [rowIds]),
  )
}

/** Where a row stands in its table. The time is text, since a Date would drop the microseconds and so repeat rows. */
export type RowPlace = [updated_at: string, id: string]

export interface ChangedRows {
  /** Of the entities that the rows are part of. */
  ids: string[]
  /** When the page's last row changed, and its place. */
  until: Date
  last: RowPlace
}

/** The rows that changed from `since` on, or after a row, a page at a time and oldest first. */
export async function* changedRows(
  db: Sql,
  { table, id }: Source,
  range: { since: Date; before?: Date; after?: RowPlace },
): AsyncGenerator<ChangedRows> {
  let after = range.after ?? [range.since.toISOString(), ""]
  for (;;) {
    const rows = await db.query<{
      id: string
      updated_at: Date
      stamp: string
      target: string | null
    }>(
      `select t.id, t.updated_at, t.updated_at::text as stamp, ${id} as target from "${table}" t
      where (t.updated_at, t.id) > (?::timestamptz, ?) and t.updated_at < ?
      order by t.updated_at, t.id limit ${PAGE_SIZE}`,
      [...after, range.before ?? "infinity"],
    )
    const last = rows.at(-1)
    if (!last) return
    after = [last.stamp, last.id]
    yield { ids: distinct(rows), until: last.updated_at, last: after }
    if (rows.length < PAGE_SIZE) return
  }
}

/** Of entities that were found by another of their rows, those whose own row has not changed since then. */
export async function withoutChangedOwnRow(
  db: Sql,
  source: Source,
  ids: string[],
  since: Date,
): Promise<string[]> {
  const own = SOURCES.find(({ target, id }) => target === source.target && id === OWN_ID)
  if (!own || source.id === OWN_ID) return ids
  const query = `select id as target from "${own.table}" where id = any(?) and updated_at < ?`
  return distinct(await db.query(query, [ids, since]))
}
