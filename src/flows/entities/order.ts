import { upperCaseFirst } from "@medusajs/framework/utils"
import { mayHaveArrived } from "../../modules/sync/ledger"
import type { Bill } from "../books/bill"
import { planBills } from "../books/plan"
import { changed, dispatch } from "../detect"
import { orderDocument, orderEssence } from "../documents"
import {
  accountingDrafts,
  billsOf,
  draftOf,
  orderDigest,
  type PlannedBill,
  progressDrafts,
  saleDigest,
} from "../drafts"
import { awaitsShipping, unshippedProblem } from "../erasure/unshipped"
import { loaders } from "../loaders"
import { isAssumed, isOurs, mustLink, ORDERS_OFF, whyExcluded } from "../scope"
import { isSent, send } from "../send"
import { isOn } from "../session"
import { reportLaterChange } from "../skipped"
import type { StoreOrder } from "../store/types"
import { able, GONE, type Outcome, problem, type Task } from "../task"
import { ensureCustomer } from "./customer"
import { UNANNOUNCED } from "./fulfillment"
import { ORDER_SKIPPED } from "./of-order"
import { linkByReference } from "./order-link"
import { carriesCancellation } from "./status"

export async function syncOrder(task: Task): Promise<Outcome> {
  const { record, sync } = task
  const orders = able(task, task.remote.orders)
  const order = await loaders(sync).order.load(record.local_id)
  if (!order) return vanished(task)
  if (order.is_draft) return GONE
  const excluded = whyExcluded(task, order, record)
  if (excluded) return { seen: null, skip: upperCaseFirst(excluded) }
  const document = orderDocument(order, task.time_zone)
  const { synced_at, intent } = record

  if (!record.skipped_by && !mustLink(task, order, record)) await allowCreation(task, order)
  await linkByReference(task, order, document)
  if (order.erased && !record.sent && !record.linked && awaitsShipping(order)) {
    throw unshippedProblem(task, order, false)
  }
  if (record.linked && record.handover && !record.sent) {
    // Medusa does not note when an order was completed: if it is by now, that counts as of old.
    await planBooks(task, { ...order, updated_at: order.created_at })
  }

  let skip: string | undefined
  if (record.skipped_by) {
    if (await hasChangedSinceSkip(task, order)) await reportLaterChange(task)
  } else if (isOn(task, "order") || !record.sent) {
    // A linked order has its customer in the remote already.
    const customer = record.linked ? null : await ensureCustomer(task, order.customer_id)
    await send(task, document, {
      essence: orderEssence,
      save: (write) => orders.save({ ...write, customer }),
    })
  } else if (!(await isSent(task, document, orderEssence))) {
    skip = ORDERS_OFF
  }
  await planBooks(task, order)
  // The remote may have shipped an order that it had before we knew its id.
  await dispatchFollowers(task, order, !synced_at && (record.linked || !!intent))
  return { seen: orderDigest(order), skip }
}

/** Medusa deletes the order of a checkout that fails, even after its payment was authorized. */
async function vanished({ record, sync, connection: { name } }: Task): Promise<Outcome> {
  const isThere = mayHaveArrived(record) && !record.linked
  const softDeleted = await sync.db.query('select from "order" where id = ?', [record.local_id])
  if (!isThere || softDeleted.length) return GONE
  throw problem(`Order #${record.reference} was sent to ${name}, and then its checkout failed`, {
    cause: "the checkout failed after the order was sent",
    remedy: `The store no longer has this order. Cancel it in ${name} and reverse any payment for it there, then skip this.`,
  })
}

async function allowCreation(task: Task, order: StoreOrder): Promise<void> {
  const { record, sync } = task
  if (!record.linked && record.link_only) await sync.ledger.advance(record, { link_only: false })
  if (!isAssumed(task, record)) return
  const unlinked = { link_only: false, linked: false, remote: null, sent: null, synced_at: null }
  const bills = billsOf(record).map((bill) =>
    assign({ ...task, record: { ...record, ...unlinked } }, order, bill),
  )
  await sync.ledger.advance(record, { ...unlinked, bills, intent: null })
}

async function hasChangedSinceSkip(task: Task, order: StoreOrder): Promise<boolean> {
  const isAsSkipped = (canceled?: boolean): boolean =>
    !!task.record.skipped_seen?.startsWith(saleDigest(order, canceled))
  return !isAsSkipped() && !(isAsSkipped(false) && (await carriesCancellation(task)))
}

/** Says whose the bill is to send. */
function assign(task: Task, order: StoreOrder, bill: Bill): PlannedBill {
  const { record, remote, connection } = task
  const invoicing = connection.billing === "store" && (isOn(task, "order") || !record.linked)
  const takes = bill.entity === "invoice" ? remote.invoices && invoicing : remote.credits
  const elsewhere = !takes || Number(bill.total) === 0 || !isOurs(task, order, record, bill)
  return { ...bill, elsewhere }
}

/** Freezes the invoices and credit notes that have come due. Each then gets a job of its own. */
async function planBooks(task: Task, order: StoreOrder): Promise<void> {
  const { record, sync } = task
  const planned = planBills(order, billsOf(record)).map((bill) => assign(task, order, bill))
  if (planned.length) await sync.ledger.advance(record, { bills: [...record.bills, ...planned] })
}

async function dispatchFollowers(
  task: Task,
  order: StoreOrder,
  arrivesLate: boolean,
): Promise<void> {
  const { record, sync, connection } = task
  const accounting = accountingDrafts(task, order, record)
  if (
    arrivesLate &&
    !order.fulfillments.length &&
    isOn(task, "fulfillment") &&
    task.remote.shipments?.list
  ) {
    await dispatch(task, [draftOf(task, order, "remote_shipments")])
  }
  if (
    !accounting.length &&
    !order.fulfillments.length &&
    !progressDrafts(task, order, [record]).length
  )
    return

  const records = await sync.ledger.ofOrders(connection.id, [order.id])
  const missing = changed([...accounting, ...progressDrafts(task, order, records)], records)
  const held = records.filter(
    ({ skip_reason, skipped_by, error }) =>
      !skipped_by && (skip_reason === ORDER_SKIPPED || error?.cause === UNANNOUNCED),
  )
  // Never bulk work: until the remote knows that the goods have left, its warehouse may pick them.
  const due = Object.groupBy([...missing, ...held], ({ entity }) =>
    entity === "fulfillment" ? "shipments" : "rest",
  )
  await dispatch(task, due.shipments ?? [], { bulk: false })
  await dispatch(task, due.rest ?? [])
}
