import { MathBN } from "@medusajs/framework/utils"
import type { SourceRefund } from "../../../connectors/source"
import { type OrderPayment, readPayments } from "../../../medusa/read/import/orders"
import {
  addCreditLine,
  createPaymentCollection,
  readAmountDue,
  recordPayment,
  recordRefund,
  updatePaymentCollection,
} from "../../../medusa/write/import/payments"
import type { StoreTransaction } from "../../../medusa/write/transaction"
import { clamp, Currency, type Decimal, decimal, sum } from "../../books/money"
import { problem } from "../../common/problem"
import type { Applied } from "../imported"
import type { Plan } from "../plan"

/** The order whose payments are being brought up to date. */
interface Settlement {
  store: StoreTransaction
  order_id: string
  plan: Plan
  applied: Applied
  currency: Currency
}

/** Stands for a refund's id, where the shop says "refunded in full" and lists less than that. */
const REMAINDER = "remainder"

const paymentsOf = ({ store, order_id }: Settlement): Promise<OrderPayment[]> =>
  readPayments(store.db, order_id)

const totalOf = (payments: OrderPayment[], field: "captured" | "refunded"): Decimal =>
  sum(payments.map((payment) => payment[field]))

/** Returns the collection's id. */
export function openPaymentCollection(
  store: StoreTransaction,
  order_id: string,
  { order: { currency_code, total, created_at } }: Plan,
): Promise<string> {
  const amount = new Currency(currency_code).format(total)
  return createPaymentCollection(store, order_id, {
    currency_code,
    amount,
    created_at: new Date(created_at),
  })
}

function pay(
  { store, order_id, plan, applied }: Settlement,
  amount: Decimal,
  at: string,
): Promise<void> {
  const { currency_code, payment_method, transaction_id } = plan.order
  return recordPayment(store, {
    order_id,
    currency_code,
    amount: amount.toFixed(),
    created_at: new Date(at),
    collection_id: applied.collection_id,
    provider_id: plan.provider_id,
    metadata: { method: payment_method?.key, transaction_id },
  })
}

/** Spreads one refund over the order's payments, oldest first. */
async function refund(
  settlement: Settlement,
  { amount, created_at, note }: SourceRefund,
): Promise<void> {
  const { store, order_id, plan, applied, currency } = settlement
  // The sync credits a refund against the lines that the order had at the refund's time, so it must
  // not be dated before the edit that it pays back.
  const at = new Date(Math.max(Date.parse(created_at), Date.parse(applied.edited_at ?? created_at)))
  let left = currency.round(amount)
  for (const { id: payment_id, captured, refunded, paid_at } of await paymentsOf(settlement)) {
    const part = clamp(left, 0, currency.round(MathBN.sub(captured, refunded)))
    if (!part.gt(0)) continue
    // An ERP takes no refund before its payment.
    const booked_at = paid_at && at < paid_at ? new Date(+paid_at + 1) : at
    await recordRefund(store, {
      order_id,
      payment_id,
      currency_code: plan.order.currency_code,
      amount: part.toFixed(),
      created_at: booked_at,
      note: plan.known?.erased ? null : note,
    })
    left = left.minus(part)
  }
  if (left.isZero()) return
  throw problem(
    `The refunds of order #${plan.order.number} exceed what was paid, by ${currency.format(left)}`,
    {
      cause: "the order's refunds exceed its payments",
      remedy:
        "Correct them in its shop. If the refund was also entered in the store, set this to done.",
    },
  )
}

async function applyNewRefunds(settlement: Settlement): Promise<void> {
  const { store, order_id, plan, applied, currency } = settlement
  const { order } = plan
  const refunds = order.refunds.filter(({ id }) => !applied.refunds.includes(id))
  if (plan.stage === "refunded" && !applied.refunds.includes(REMAINDER)) {
    const payments = await paymentsOf(settlement)
    const kept = totalOf(payments, "captured").minus(totalOf(payments, "refunded"))
    const amount = currency.round(kept.minus(sum(refunds.map((one) => one.amount))))
    const remainder = { id: REMAINDER, created_at: order.updated_at, note: null }
    if (amount.gt(0)) refunds.push({ ...remainder, amount: amount.toFixed() })
  }
  if (!refunds.length) return

  const due = await readAmountDue(store, order_id)
  for (const one of refunds) await refund(settlement, one)
  applied.refunds = [...applied.refunds, ...refunds.map(({ id }) => id)]
  // As Medusa's own refund does: whatever was paid out beyond what the customer was owed lowers the
  // order's total. Otherwise the order would show that amount as unpaid.
  const paidOut = sum(refunds.map(({ amount }) => currency.round(amount)))
  const amount = clamp(paidOut.plus(currency.round(due)), 0, paidOut)
  if (amount.isZero()) return
  await addCreditLine(store, order_id, applied.collection_id, amount.toFixed())
}

function refuseWithdrawnRefunds({ plan: { order, stage }, applied }: Settlement): void {
  const isStillInShop = (id: string): boolean =>
    id === REMAINDER
      ? stage === "refunded" || stage === "canceled"
      : order.refunds.some((one) => one.id === id)
  if (applied.refunds.every(isStillInShop)) return
  throw problem(`A refund of order #${order.number} was taken back after it was imported`, {
    cause: "an imported refund was taken back in its shop",
    remedy: "Medusa cannot undo a refund. Enter the payment in the store, and set this to done.",
  })
}

/** Records the payment and the refunds that the shop has and the store lacks, and notes them in `applied`. */
export async function settlePayments(
  store: StoreTransaction,
  order_id: string,
  plan: Plan,
  applied: Applied,
): Promise<void> {
  const { order, stage, known } = plan
  const currency = new Currency(order.currency_code)
  const settlement = { store, order_id, plan, applied, currency }
  const total = currency.round(order.total)
  refuseWithdrawnRefunds(settlement)

  const captured = known ? totalOf(await paymentsOf(settlement), "captured") : decimal(0)
  // The shop's date of payment proves only the first payment, not one for what was added later.
  const hasFirstPayment = captured.isZero() && (order.paid_at || stage === "refunded")
  const isPaid = hasFirstPayment || stage === "paid" || stage === "completed"
  const due = currency.round(total.minus(captured))
  if (due.gt(0) && isPaid) {
    const fallback = known ? order.updated_at : order.created_at
    await pay(settlement, due, (captured.isZero() && order.paid_at) || fallback)
  }
  // A shop can record a refund before the payment, as a rebate on cash on delivery.
  const isUnpaid = !isPaid && captured.isZero()
  applied.deferred_refunds = isUnpaid ? order.refunds.map(({ id }) => id) : undefined
  if (!isUnpaid) await applyNewRefunds(settlement)

  await updateCollection(settlement, total)
}

async function updateCollection(settlement: Settlement, total: Decimal): Promise<void> {
  const {
    store,
    applied,
    plan: { stage },
  } = settlement
  const { own = [], others = [] } = Object.groupBy(await paymentsOf(settlement), (payment) =>
    payment.collection_id === applied.collection_id ? "own" : "others",
  )
  const paid = totalOf(own, "captured")
  const amount = MathBN.max(total.minus(totalOf(others, "captured")), paid)
  const statusIfShort = paid.gt(0)
    ? "partially_authorized"
    : stage === "canceled"
      ? "canceled"
      : "not_paid"
  const figures = {
    amount: amount.toFixed(),
    authorized_amount: paid.toFixed(),
    captured_amount: paid.toFixed(),
    refunded_amount: totalOf(own, "refunded").toFixed(),
    status: paid.gte(amount) ? "completed" : statusIfShort,
  } as const
  await updatePaymentCollection(store, applied.collection_id, figures)
}
