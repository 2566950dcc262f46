import type { Sql } from "../../modules/sync/types"
import type { Period } from "../../types/reports"

// In SQL, because Query cannot filter orders by the times of their payments, which are another module's.

/** Where an order stands in a list by time. The time is text, since a Date would drop the microseconds. */
export interface OrderPlace {
  id: string
  at: string
}

const IN_PERIOD = "created_at >= :since and created_at < :until"
const SOLD = "deleted_at is null and not is_draft_order and status <> 'draft'"

// The test of `updated_at` changes no result, since it is never before `created_at`, but it has an index.
const movedBy = (table: string): string => `
  select link.order_id from ${table} t join payment p on p.id = t.payment_id
  join order_payment_collection link on link.payment_collection_id = p.payment_collection_id
  where t.updated_at >= :since and t.created_at >= :since and t.created_at < :until`

const SETS = {
  /** Orders that were placed in the period. */
  placed: `${IN_PERIOD} and ${SOLD}`,
  /** Other orders on which money may have moved in it. */
  paid: `not (${IN_PERIOD}) and ${SOLD} and id in (
    ${movedBy("capture")} union ${movedBy("refund")}
    union select order_id from order_credit_line where created_at >= :since)`,
}
export type OrderSet = keyof typeof SETS

export async function countOrders(
  db: Sql,
  set: OrderSet,
  { since, until }: Period,
): Promise<number> {
  const [{ count }] = await db.query<{ count: number }>(
    `select count(*)::int from "order" where ${SETS[set]}`,
    { since, until },
  )
  return count
}

/** The next orders of a set, oldest first. */
export function readOrderPlaces(
  db: Sql,
  set: OrderSet,
  { since, until }: Period,
  after: OrderPlace | null | undefined,
  limit: number,
): Promise<OrderPlace[]> {
  return db.query(
    `select id, created_at::text as at from "order"
    where ${SETS[set]} and (created_at, id) > (cast(:at as timestamptz), :id)
    order by created_at, id limit :limit`,
    { since, until, limit, ...(after ?? { at: "-infinity", id: "" }) },
  )
}

async function keepOrders(
  db: Sql,
  condition: string,
  { since, until }: Period,
  ids: string[],
): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    `select id from "order" where id = any(:ids) and ${SOLD} and ${condition} order by created_at, id`,
    { since, until, ids },
  )
  return rows.map(({ id }) => id)
}

export function keepOrdersPlacedBefore(db: Sql, period: Period, ids: string[]): Promise<string[]> {
  return keepOrders(db, "created_at < :since", period, ids)
}

/** Those of the orders that are in neither of the period's sets, oldest first. */
export function keepOrdersOutside(db: Sql, period: Period, ids: string[]): Promise<string[]> {
  return keepOrders(db, `not (${SETS.placed}) and not (${SETS.paid})`, period, ids)
}
