import { keyOf } from "../../modules/sync/ledger"
import type { LedgerRecord, RecordDraft } from "../../modules/sync/types"
import { digest } from "../common/digest"
import { customerDocument } from "../orders/document"
import { accountingDrafts, fulfillmentDraft, orderDraft, progressDrafts } from "../orders/requests"
import { enqueueRecords } from "../records/jobs"
import { isOwed, isTracked, mustLink, takesRemoteStock } from "../orders/scope"
import { isOn, type Session } from "../connections/session"
import { isWatched } from "../records/skipping"
import { readCustomers, type StoreCustomer } from "../../medusa/read/customers"
import { readItems, type StoreItem } from "../../medusa/read/inventory"
import { readOrders } from "../../medusa/read/orders"
import type { StoreOrder } from "../../medusa/types"

// Events and the sweep both end here: whatever differs from what the ledger last saw gets a job.

export interface DetectOptions {
  /** Orders whose checkout is known to be over. */
  placed?: Set<string>
  bulk?: boolean
}

/** Returns how many jobs it enqueued. */
type Detector = (session: Session, ids: string[], options?: DetectOptions) => Promise<number>

/** Records first, so that a crash in between leaves the sweep something to find. */
export async function dispatch(
  session: Session,
  drafts: RecordDraft[],
  { bulk = session.bulk }: DetectOptions = {},
): Promise<number> {
  if (!drafts.length) return 0
  const records = await session.sync.ledger.open(drafts)
  return (await enqueueRecords(session.container, records, { bulk })).length
}

export function changed(
  drafts: RecordDraft[],
  records: (LedgerRecord | undefined)[],
): RecordDraft[] {
  const known = new Map(records.flatMap((record) => (record ? [[keyOf(record), record]] : [])))
  return drafts.filter((draft) => {
    const record = known.get(keyOf(draft))
    return (!record?.skipped_by || isWatched(record)) && record?.seen !== draft.seen
  })
}

/** Every record that the order calls for, given those that it has. */
export function orderDrafts(
  session: Session,
  order: StoreOrder,
  records: LedgerRecord[],
  placed = false,
): RecordDraft[] {
  const record = records.find(({ entity }) => entity === "order")
  if (!session.remote.orders || order.is_draft) return []
  const unannounced = order.fulfillments
    .filter((fulfillment) => takesRemoteStock(session, fulfillment))
    .map((fulfillment) => fulfillmentDraft(session, order, fulfillment))
  if (!isTracked(session, placed ? { ...order, checked_out: true } : order, record))
    return unannounced

  const accounting = accountingDrafts(session, order, record)
  const own = orderDraft(session, order, record)
  // A draft from before the start date that is placed after it is a new order.
  if (placed && !order.from_cart && isOn(session, "order"))
    Object.assign(own, { link_only: false, handover: null })
  else if (!record && mustLink(session, order, record) && !accounting.length) return unannounced
  return [own, ...accounting, ...progressDrafts(session, order, records)]
}

const detectOrders: Detector = async (session, ids, options = {}) => {
  const { sync, connection } = session
  if (!session.remote.orders) return 0
  // The ledger first: were it newer than the order, a stale reading could pass for a change.
  const records = await sync.ledger.ofOrders(connection.id, ids)
  const orders = await readOrders(sync.db, ids)
  const byOrder = Map.groupBy(records, ({ order_id }) => order_id)
  const drafts = orders.flatMap((order) =>
    orderDrafts(session, order, byOrder.get(order.id) ?? [], options.placed?.has(order.id)),
  )
  const owed = orders.flatMap((order) => {
    const record = byOrder.get(order.id)?.find(({ entity }) => entity === "order")
    return record && isOwed(session, order, record) ? orderDraft(session, order, record) : []
  })
  const due = [...changed(drafts, records), ...owed]
  const count = await dispatch(session, due, options)

  // A guest becomes a customer by placing an order.
  const sent = new Set(
    due.flatMap(({ entity, link_only, local_id }) =>
      entity === "order" && !link_only ? local_id : [],
    ),
  )
  const buyers = orders.flatMap(({ id, customer_id }) =>
    customer_id && sent.has(id) && !byOrder.has(id) ? customer_id : [],
  )
  return count + (buyers.length && (await detectCustomers(session, buyers, options)))
}

export function customerDraft({ connection }: Session, customer: StoreCustomer): RecordDraft {
  return {
    connection_id: connection.id,
    entity: "customer",
    local_id: customer.id,
    seen: digest(customerDocument(customer)),
  }
}

const detectCustomers: Detector = async (session, ids, options) => {
  if (!isOn(session, "customer")) return 0
  const customers = (await readCustomers(session.sync.db, ids)).filter(({ dormant }) => !dormant)
  const drafts = customers.map((customer) => customerDraft(session, customer))
  return dispatch(session, changed(drafts, await session.sync.ledger.find(drafts)), options)
}

export function itemDraft({ connection }: Session, { id, sku, levels }: StoreItem): RecordDraft {
  return {
    connection_id: connection.id,
    entity: "inventory",
    local_id: id,
    reference: sku,
    seen: digest([sku, levels]),
  }
}

const detectItems: Detector = async (session, ids, options) => {
  if (!isOn(session, "inventory")) return 0
  const items = await readItems(session.sync.db, ids)
  const drafts = items.map((item) => itemDraft(session, item))
  const records = await session.sync.ledger.find(drafts)
  const stocked = drafts.filter((_, index) => items[index].levels.length || records[index])
  return dispatch(session, changed(stocked, records), options)
}

export const DETECTORS = { order: detectOrders, customer: detectCustomers, item: detectItems }
