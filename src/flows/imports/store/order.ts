import { readOrderState } from "../../../medusa/read/import/orders"
import { findOrCreateCustomer } from "../../../medusa/write/import/customers"
import { type NewLine, newLineId } from "../../../medusa/write/import/lines"
import {
  createOrder,
  editOrderLines,
  isOrderNumberTaken,
  type OrderContact,
  updateOrder,
} from "../../../medusa/write/import/orders"
import type { StoreTransaction } from "../../../medusa/write/transaction"
import { digest } from "../../common/digest"
import { problem } from "../../common/problem"
import type { Applied, AppliedLine } from "../imported"
import type { Plan } from "../plan"
import { openPaymentCollection } from "./payments"

/** Creates the order, or updates its contact and its lines. Returns what it now has from the source. */
export async function writeOrder(
  store: StoreTransaction,
  id: string,
  plan: Plan,
): Promise<Applied> {
  const { known, order, stage, added, removed } = plan
  const [status, lines] = [order.status.key, linesAfter(plan)]
  const contact = Object.fromEntries(plan.contact.map((field) => [field, digest(order[field])]))
  if (!known) {
    await writeNewOrder(store, id, plan, addedLines(plan, lines))
    const collection_id = await openPaymentCollection(store, id, plan)
    return { stage, status, lines, contact, collection_id, refunds: [] }
  }
  const applied = { ...known.applied, stage, status, lines }
  applied.contact = { ...applied.contact, ...contact }
  if (plan.contact.length) await writeContact(store, id, plan)
  if (added.length || removed.length) {
    await refuseToRemoveFulfilled(store, id, plan)
    await editOrderLines(store, id, { add: addedLines(plan, lines), remove: removedLines(plan) })
    applied.edited_at = new Date().toISOString()
  }
  return applied
}

/** An order that staff have archived stays archived. */
export function changesStatus({ status, known }: Plan): boolean {
  return !!status && status !== (known?.status ?? "pending") && known?.status !== "archived"
}

export async function writeStatus(store: StoreTransaction, id: string, plan: Plan): Promise<void> {
  if (!changesStatus(plan)) return
  const canceled_at = plan.status === "canceled" ? new Date(plan.order.updated_at) : null
  await updateOrder(store, id, { status: plan.status, canceled_at })
}

export const removedLines = ({ known, removed }: Plan): AppliedLine[] =>
  removed.map((key) => known!.applied.lines[key])

/** The lines that the order has once the plan is applied. The added ones get their ids here. */
function linesAfter({ known, added, removed }: Plan): Applied["lines"] {
  const lines = { ...known?.applied.lines }
  for (const key of removed) delete lines[key]
  for (const { key, kind, product, variant, shipping_option_id } of added) {
    const shipping = kind === "shipping"
    lines[key] = {
      id: newLineId(shipping),
      shipping,
      product: product?.key,
      variation: product?.variation?.key,
      no_sku: product?.no_sku,
      mapped_id: variant?.variant_id ?? shipping_option_id,
    }
  }
  return lines
}

function addedLines({ added, order }: Plan, lines: Applied["lines"]): NewLine[] {
  return added.map((line) => {
    const { id, shipping } = lines[line.key]
    return { ...line, id, shipping, sku: line.product?.key, coupon_codes: order.coupon_codes }
  })
}

async function writeNewOrder(
  store: StoreTransaction,
  id: string,
  { order, number, placement }: Plan,
  lines: NewLine[],
): Promise<void> {
  if (await isOrderNumberTaken(store, number)) {
    throw problem(`The store already has an order numbered ${number}`, {
      cause: "the order's number is taken",
      remedy: "If it is another shop's order, give this import a prefix of its own, then retry.",
    })
  }
  await createOrder(store, {
    id,
    number,
    created_at: new Date(order.created_at),
    region_id: placement.region_id,
    sales_channel_id: placement.sales_channel_id,
    customer_id: await findOrCreateCustomer(store, order),
    email: order.email,
    currency_code: order.currency_code,
    billing_address: order.billing_address,
    shipping_address: order.shipping_address,
    lines,
  })
}

async function writeContact(
  store: StoreTransaction,
  id: string,
  { order, contact }: Plan,
): Promise<void> {
  const changes: Partial<OrderContact> = Object.fromEntries(
    contact.map((field) => [field, order[field]]),
  )
  if (contact.includes("email")) changes.customer_id = await findOrCreateCustomer(store, order)
  await updateOrder(store, id, changes)
}

async function refuseToRemoveFulfilled(
  store: StoreTransaction,
  id: string,
  plan: Plan,
): Promise<void> {
  const { fulfilled_line_ids } = await readOrderState(store.db, id)
  if (!removedLines(plan).some((line) => fulfilled_line_ids.includes(line.id))) return
  throw problem(`Order #${plan.order.number} was edited in its shop after it was fulfilled`, {
    cause: "the order was edited after it was fulfilled",
    remedy:
      "Undo the edit there; or enter it in the store as a return or an exchange, and set this to done.",
  })
}
