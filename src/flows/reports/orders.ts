import type { Sql, LedgerRecord } from "../../modules/sync/types"
import type { Period } from "../../types/reports"
import type { Session } from "../connections/session"
import { readOrders } from "../../medusa/read/orders"
import type { StoreOrder } from "../../medusa/types"

/** The last order of a page. Its time is text, since a Date would drop the microseconds. */
export interface Place {
  id: string
  at: string
}

export interface LedgeredOrder {
  order: StoreOrder
  /** Its own record, if it has one, and all of its records. */
  record: LedgerRecord | undefined
  records: LedgerRecord[]
}

const IN_PERIOD = "created_at >= :since and created_at < :until"
const SOLD = "deleted_at is null and not is_draft_order and status <> 'draft'"

// `updated_at` is never the earlier of the two, and has an index.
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

/** The next orders of a set, oldest first. `last` is missing if there were none. */
export async function nextOrders(
  { sync, connection }: Session,
  set: OrderSet,
  { since, until }: Period,
  after: Place | null | undefined,
  limit: number,
): Promise<{ orders: LedgeredOrder[]; last?: Place }> {
  const places = await sync.db.query<Place>(
    `select id, created_at::text as at from "order"
    where ${SETS[set]} and (created_at, id) > (cast(:at as timestamptz), :id)
    order by created_at, id limit :limit`,
    { since, until, limit, ...(after ?? { at: "-infinity", id: "" }) },
  )
  const ids = places.map(({ id }) => id)
  const read = new Map((await readOrders(sync.db, ids)).map((order) => [order.id, order]))
  const ledger = Map.groupBy(await sync.ledger.ofOrders(connection.id, ids), (one) => one.order_id)
  const orders = ids.flatMap((id) => {
    const [order, records] = [read.get(id), ledger.get(id) ?? []]
    return order ? { order, records, record: records.find(({ entity }) => entity === "order") } : []
  })
  return { orders, last: places.at(-1) }
}
