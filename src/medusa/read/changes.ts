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

const orderOfCollection = (id: string): string =>
  `(select order_id from order_payment_collection where payment_collection_id = ${id} and deleted_at is null limit 1)`
const orderOfPayment = orderOfCollection(
  "(select payment_collection_id from payment where id = t.payment_id)",
)
const orderOfFulfillment = (id: string): string =>
  `(select order_id from order_fulfillment where fulfillment_id = ${id} and deleted_at is null limit 1)`

export const SOURCES = [
  { table: "order", target: "order", id: "t.id" },
  {
    table: "order_address",
    target: "order",
    id: `(select id from "order" where (shipping_address_id = t.id or billing_address_id = t.id) and deleted_at is null limit 1)`,
  },
  { table: "payment", target: "order", id: orderOfCollection("t.payment_collection_id") },
  { table: "capture", target: "order", id: orderOfPayment },
  { table: "refund", target: "order", id: orderOfPayment },
  { table: "fulfillment", target: "order", id: orderOfFulfillment("t.id") },
  { table: "fulfillment_label", target: "order", id: orderOfFulfillment("t.fulfillment_id") },
  { table: "customer", target: "customer", id: "t.id" },
  { table: "customer_address", target: "customer", id: "t.customer_id" },
  { table: "inventory_item", target: "inventory", id: "t.id" },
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
  if (id === "t.id") return [...new Set(rowIds)]
  return distinct(
    await db.query(`select ${id} as target from "${table}" t where t.id = any(?)`, [rowIds]),
  )
}

/** The entities whose rows changed from `since` until just before `before`, a page at a time and oldest first. */
export async function* changedBetween(
  db: Sql,
  { table, id }: Source,
  since: Date,
  before?: Date,
): AsyncGenerator<{ ids: string[]; until: Date }> {
  // As text, since a Date would drop the microseconds and so repeat rows.
  let after = [since.toISOString(), ""]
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
      [...after, before ?? "infinity"],
    )
    const last = rows.at(-1)
    if (last) yield { ids: distinct(rows), until: last.updated_at }
    if (!last || rows.length < PAGE_SIZE) return
    after = [last.stamp, last.id]
  }
}
