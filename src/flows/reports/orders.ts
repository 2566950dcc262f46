import { readOrders } from "../../medusa/read/orders"
import { type OrderPlace, type OrderSet, readOrderPlaces } from "../../medusa/read/periods"
import type { Period } from "../../types/reports"
import type { Session } from "../connections/session"
import { ledgered } from "../orders/requests"
import type { LedgeredOrder } from "../records/entity"

/** The next orders of a set, oldest first. `last` is missing if there were none. */
export async function nextOrders(
  { sync, connection }: Session,
  set: OrderSet,
  period: Period,
  after: OrderPlace | null | undefined,
  limit: number,
): Promise<{ orders: LedgeredOrder[]; last?: OrderPlace }> {
  const places = await readOrderPlaces(sync.db, set, period, after, limit)
  const ids = places.map(({ id }) => id)
  const read = new Map((await readOrders(sync.db, ids)).map((order) => [order.id, order]))
  const ledger = Map.groupBy(await sync.ledger.ofOrders(connection.id, ids), (one) => one.order_id)
  const orders = ids.flatMap((id) => {
    const order = read.get(id)
    return order ? ledgered(order, ledger.get(id) ?? []) : []
  })
  return { orders, last: places.at(-1) }
}
