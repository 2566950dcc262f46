import type { StoreFulfillment, StoreOrder } from "../../medusa/types"
import { isLinked, type LedgerRecord, type RecordRequest } from "../../modules/sync/ledger"
import { digest } from "../common/digest"
import type { Session } from "../connections/session"
import { coversAllGoods, goodsOf, standingFulfillments } from "../orders/progress"
import { requestFor } from "../orders/requests"
import { isOurs, scopeOf } from "../orders/scope"
import type { LedgeredOrder } from "../records/entity"
import { isOn } from "../records/registry"

export function fulfillmentDigest({ quantities, tracking, canceled_at }: StoreFulfillment): string {
  return digest([quantities, tracking, canceled_at])
}

function requestOf(
  session: Session,
  order: StoreOrder,
  fulfillment: StoreFulfillment,
): RecordRequest {
  const seen = fulfillmentDigest(fulfillment)
  return { ...requestFor(session, order, "fulfillment", fulfillment.id), seen }
}

/** Whether it was made for one of this remote's shipments, perhaps by a connection that was then removed and added again. */
export function cameFromRemote(
  { connection }: Session,
  orderRecord: LedgerRecord | undefined,
  { origin, origin_removed }: StoreFulfillment,
): boolean {
  return origin?.connection_id === connection.id || (!!origin_removed && isLinked(orderRecord))
}

/** The store's own fulfillments that the remote must hear of, or has heard of. */
export function fulfillmentRequests(
  session: Session,
  { order, record, records }: LedgeredOrder,
): RecordRequest[] {
  if (!order.fulfillments.length || !isOn(session, "fulfillment")) return []
  const scope = scopeOf(session, order, record)
  const goods = goodsOf(order)
  const isNews = (fulfillment: StoreFulfillment): boolean =>
    !fulfillment.canceled_at &&
    !cameFromRemote(session, record, fulfillment) &&
    isOurs(scope, "sales", fulfillment) &&
    goods.some(({ id }) => fulfillment.quantities[id])
  const hasRecord = ({ id }: StoreFulfillment): boolean =>
    records.some(({ entity, local_id }) => entity === "fulfillment" && local_id === id)
  return order.fulfillments
    .filter((fulfillment) => isNews(fulfillment) || hasRecord(fulfillment))
    .map((fulfillment) => requestOf(session, order, fulfillment))
}

/** Whether, since the start date, it took goods from stock that the remote counts. */
export function takesRemoteStock({ connection }: Session, fulfillment: StoreFulfillment): boolean {
  return (
    fulfillment.stock_owner === connection.id &&
    new Date(fulfillment.created_at) >= connection.start_date
  )
}

/** The remote does not get this order, but its count of the stock is wrong until it knows of these. */
export function unsentGoodsRequests(session: Session, order: StoreOrder): RecordRequest[] {
  return order.fulfillments
    .filter((fulfillment) => takesRemoteStock(session, fulfillment))
    .map((fulfillment) => requestOf(session, order, fulfillment))
}

/** The remote may have shipped the order too long ago for any poll to list it. */
export function earlierShipmentsRequest(
  session: Session,
  { order }: LedgeredOrder,
): RecordRequest[] {
  if (!isOn(session, "fulfillment") || !session.remote.shipments?.list) return []
  const fulfillments = standingFulfillments(order)
  if (fulfillments.length && coversAllGoods(order, fulfillments)) return []
  return [{ ...requestFor(session, order, "remote_shipments"), origin: "remote" }]
}
