import { upperCaseFirst } from "@medusajs/framework/utils"
import { mayHaveArrived } from "../../modules/sync/ledger"
import type { Bill } from "../books/bill"
import { planBills } from "../books/plan"
import { changed, dispatch } from "../changes/detect"
import { orderDocument, orderEssence } from "./document"
import {
  accountingDrafts,
  billsOf,
  draftOf,
  orderDigest,
  type PlannedBill,
  progressDrafts,
  saleDigest,
} from "./requests"
import { awaitsShipping, unshippedProblem } from "./erased"
import { loaders } from "../records/loaders"
import { isAssumed, isOurs, mustLink, ORDERS_OFF, whyExcluded } from "./scope"
import { isSent, send } from "../records/send"
import { isOn } from "../connections/session"
import { reportLaterChange } from "../records/skipping"
import type { StoreOrder } from "../../medusa/types"
import { problem } from "../common/problem"
import { requireCapability, GONE, type Outcome, type Attempt } from "../records/attempt"
import { ensureCustomer } from "../customers/push"
import { UNANNOUNCED } from "../shipments/push"
import { ORDER_SKIPPED } from "./of-order"
import { linkByReference } from "./link"
import { carriesCancellation } from "../statuses/push"

export async function syncOrder(attempt: Attempt): Promise<Outcome> {
  const { record, sync } = attempt
  const orders = requireCapability(attempt, attempt.remote.orders)
  const order = await loaders(sync).order.load(record.local_id)
  if (!order) return vanished(attempt)
  if (order.is_draft) return GONE
  const excluded = whyExcluded(attempt, order, record)
  if (excluded) return { seen: null, skip: upperCaseFirst(excluded) }
  const document = orderDocument(order, attempt.time_zone)
  const { synced_at, intent } = record

  if (!record.skipped_by && !mustLink(attempt, order, record)) await allowCreation(attempt, order)
  await linkByReference(attempt, order, document)
  if (order.erased && !record.sent && !record.linked && awaitsShipping(order)) {
    throw unshippedProblem(attempt, order, false)
  }
  if (record.linked && record.handover && !record.sent) {
    // Medusa does not note when an order was completed: if it is by now, that counts as of old.
    await planBooks(attempt, { ...order, updated_at: order.created_at })
  }

  let skip: string | undefined
  if (record.skipped_by) {
    if (await hasChangedSinceSkip(attempt, order)) await reportLaterChange(attempt)
  } else if (isOn(attempt, "order") || !record.sent) {
    // A linked order has its customer in the remote already.
    const customer = record.linked ? null : await ensureCustomer(attempt, order.customer_id)
    await send(attempt, document, {
      essence: orderEssence,
      save: (write) => orders.save({ ...write, customer }),
    })
  } else if (!(await isSent(attempt, document, orderEssence))) {
    skip = ORDERS_OFF
  }
  await planBooks(attempt, order)
  // The remote may have shipped an order that it had before we knew its id.
  await dispatchFollowers(attempt, order, !synced_at && (record.linked || !!intent))
  return { seen: orderDigest(order), skip }
}

/** Medusa deletes the order of a checkout that fails, even after its payment was authorized. */
async function vanished({ record, sync, connection: { name } }: Attempt): Promise<Outcome> {
  const isThere = mayHaveArrived(record) && !record.linked
  const softDeleted = await sync.db.query('select from "order" where id = ?', [record.local_id])
  if (!isThere || softDeleted.length) return GONE
  throw problem(`Order #${record.reference} was sent to ${name}, and then its checkout failed`, {
    cause: "the checkout failed after the order was sent",
    remedy: `The store no longer has this order. Cancel it in ${name} and reverse any payment for it there, then skip this.`,
  })
}

async function allowCreation(attempt: Attempt, order: StoreOrder): Promise<void> {
  const { record, sync } = attempt
  if (!record.linked && record.link_only) await sync.ledger.advance(record, { link_only: false })
  if (!isAssumed(attempt, record)) return
  const unlinked = { link_only: false, linked: false, remote: null, sent: null, synced_at: null }
  const bills = billsOf(record).map((bill) =>
    assign({ ...attempt, record: { ...record, ...unlinked } }, order, bill),
  )
  await sync.ledger.advance(record, { ...unlinked, bills, intent: null })
}

async function hasChangedSinceSkip(attempt: Attempt, order: StoreOrder): Promise<boolean> {
  const isAsSkipped = (canceled?: boolean): boolean =>
    !!attempt.record.skipped_seen?.startsWith(saleDigest(order, canceled))
  return !isAsSkipped() && !(isAsSkipped(false) && (await carriesCancellation(attempt)))
}

/** Says whose the bill is to send. */
function assign(attempt: Attempt, order: StoreOrder, bill: Bill): PlannedBill {
  const { record, remote, connection } = attempt
  const invoicing = connection.billing === "store" && (isOn(attempt, "order") || !record.linked)
  const takes = bill.entity === "invoice" ? remote.invoices && invoicing : remote.credits
  const elsewhere = !takes || Number(bill.total) === 0 || !isOurs(attempt, order, record, bill)
  return { ...bill, elsewhere }
}

/** Freezes the invoices and credit notes that have come due. Each then gets a job of its own. */
async function planBooks(attempt: Attempt, order: StoreOrder): Promise<void> {
  const { record, sync } = attempt
  const planned = planBills(order, billsOf(record)).map((bill) => assign(attempt, order, bill))
  if (planned.length) await sync.ledger.advance(record, { bills: [...record.bills, ...planned] })
}

async function dispatchFollowers(
  attempt: Attempt,
  order: StoreOrder,
  arrivesLate: boolean,
): Promise<void> {
  const { record, sync, connection } = attempt
  const accounting = accountingDrafts(attempt, order, record)
  if (
    arrivesLate &&
    !order.fulfillments.length &&
    isOn(attempt, "fulfillment") &&
    attempt.remote.shipments?.list
  ) {
    await dispatch(attempt, [draftOf(attempt, order, "remote_shipments")])
  }
  if (
    !accounting.length &&
    !order.fulfillments.length &&
    !progressDrafts(attempt, order, [record]).length
  )
    return

  const records = await sync.ledger.ofOrders(connection.id, [order.id])
  const missing = changed([...accounting, ...progressDrafts(attempt, order, records)], records)
  const held = records.filter(
    ({ skip_reason, skipped_by, error }) =>
      !skipped_by && (skip_reason === ORDER_SKIPPED || error?.cause === UNANNOUNCED),
  )
  // Never bulk work: until the remote knows that the goods have left, its warehouse may pick them.
  const due = Object.groupBy([...missing, ...held], ({ entity }) =>
    entity === "fulfillment" ? "shipments" : "rest",
  )
  await dispatch(attempt, due.shipments ?? [], { bulk: false })
  await dispatch(attempt, due.rest ?? [])
}
