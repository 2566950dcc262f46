import type { Context } from "@medusajs/framework/types"
import { generateEntityId, MathBN, Modules } from "@medusajs/framework/utils"
import type { SourceRefund } from "../../../connectors/source"
import { clamp, Currency, type Decimal, decimal, sum } from "../../books/money"
import { problem } from "../../common/problem"
import type { Applied } from "../imported"
import type { Plan } from "../plan"
import { changeOrder } from "./order"
import type { StoreTransaction } from "./transaction"

// The money has moved already, so these write Medusa's rows and never call a provider.

type Creator = `create${"PaymentCollection" | "PaymentSession" | "Payment" | "Capture" | "Refund"}s`
/** The module's generated methods, which its interface leaves out. */
type Rows = Record<Creator, (data: object, context: Context) => Promise<{ id: string }>>

interface Books {
  store: StoreTransaction
  order_id: string
  plan: Plan
  applied: Applied
  currency: Currency
}

interface Payment {
  id: string
  collection_id: string
  captured: string
  refunded: string
  paid_at: Date | null
}

/** What a refunded order has had back, beyond the refunds that its shop lists. */
const REMAINDER = "remainder"

async function create(store: StoreTransaction, method: Creator, data: object): Promise<string> {
  const payments = store.container.resolve<Rows>(Modules.PAYMENT as string)
  return (await store.call(payments, (rows, context) => rows[method](data, context))).id
}

/** Those that were entered in the store too, so that nothing is paid twice. */
function readPayments({ store, order_id }: Books): Promise<Payment[]> {
  return store.db.query(
    `select p.id, p.payment_collection_id as collection_id,
      (select coalesce(sum(amount), 0) from capture where payment_id = p.id and deleted_at is null) as captured,
      (select coalesce(sum(amount), 0) from refund where payment_id = p.id and deleted_at is null) as refunded,
      (select min(created_at) from capture where payment_id = p.id and deleted_at is null) as paid_at
    from order_payment_collection link join payment p on p.payment_collection_id = link.payment_collection_id
    where link.order_id = ? and link.deleted_at is null and p.deleted_at is null order by p.id`,
    [order_id],
  )
}

const totalOf = (payments: Payment[], field: "captured" | "refunded"): Decimal =>
  sum(payments.map((payment) => payment[field]))

async function addTransaction(
  { store, order_id, plan }: Books,
  reference: "capture" | "refund",
  reference_id: string,
  amount: Decimal,
): Promise<void> {
  const { currency_code } = plan.order
  const data = { order_id, currency_code, reference, reference_id, amount: amount.toFixed() }
  await store.call(store.container.resolve(Modules.ORDER), (orders, context) =>
    orders.addOrderTransactions(data, context),
  )
}

export async function createCollection(
  store: StoreTransaction,
  order_id: string,
  { order }: Plan,
): Promise<string> {
  const { currency_code, total, created_at } = order
  const amount = new Currency(currency_code).format(total)
  const id = await create(store, "createPaymentCollections", { currency_code, amount, created_at })
  await store.db.query(
    "insert into order_payment_collection (id, order_id, payment_collection_id) values (?, ?, ?)",
    [generateEntityId(undefined, "ordpay"), order_id, id],
  )
  return id
}

async function capture(books: Books, due: Decimal, at: string): Promise<void> {
  const { store, plan, applied } = books
  const { currency_code, payment_method, transaction_id } = plan.order
  const [amount, created_at] = [due.toFixed(), new Date(at)]
  const shared = {
    amount,
    created_at,
    currency_code: currency_code.toLowerCase(),
    payment_collection_id: applied.collection_id,
    provider_id: plan.provider_id,
    data: {},
  }
  const session = { ...shared, status: "authorized", authorized_at: created_at }
  const payment = await create(store, "createPayments", {
    ...shared,
    payment_session: await create(store, "createPaymentSessions", session),
    captured_at: created_at,
    metadata: { method: payment_method?.key, transaction_id },
  })
  const id = await create(store, "createCaptures", { payment, amount, created_at })
  await addTransaction(books, "capture", id, due)
}

async function refund(books: Books, { amount, created_at, note }: SourceRefund): Promise<void> {
  const { store, plan, applied, currency } = books
  // The books read a refund against the lines that the order had at its time.
  const at = new Date(Math.max(Date.parse(created_at), Date.parse(applied.edited_at ?? created_at)))
  let left = currency.round(amount)
  for (const { id: payment, captured, refunded, paid_at } of await readPayments(books)) {
    const part = clamp(left, 0, currency.round(MathBN.sub(captured, refunded)))
    if (!part.gt(0)) continue
    // An ERP takes no refund before its payment.
    const booked_at = paid_at && at < paid_at ? new Date(+paid_at + 1) : at
    const data = { payment, amount: part.toFixed(), status: "succeeded", created_at: booked_at }
    const id = await create(store, "createRefunds", {
      ...data,
      note: plan.known?.erased ? null : note,
    })
    await addTransaction(books, "refund", id, part.negated())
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

async function refundAll(books: Books): Promise<void> {
  const { store, order_id, plan, applied, currency } = books
  const { order } = plan
  const refunds = order.refunds.filter(({ id }) => !applied.refunds.includes(id))
  if (plan.stage === "refunded" && !applied.refunds.includes(REMAINDER)) {
    const payments = await readPayments(books)
    const kept = totalOf(payments, "captured").minus(totalOf(payments, "refunded"))
    const amount = currency.round(kept.minus(sum(refunds.map((one) => one.amount))))
    const remainder = { id: REMAINDER, created_at: order.updated_at, note: null }
    if (amount.gt(0)) refunds.push({ ...remainder, amount: amount.toFixed() })
  }
  if (!refunds.length) return

  const [{ pending }] = await store.db.query<{ pending: string }>(
    `select totals ->> 'pending_difference' as pending from order_summary
    where order_id = ? and deleted_at is null order by version desc limit 1`,
    [order_id],
  )
  for (const one of refunds) await refund(books, one)
  applied.refunds = [...applied.refunds, ...refunds.map(({ id }) => id)]
  // As in Medusa's own refund: what was not owed lowers the order, or it would be due again.
  const paidOut = sum(refunds.map(({ amount }) => currency.round(amount)))
  const amount = clamp(paidOut.plus(currency.round(pending)), 0, paidOut)
  if (amount.isZero()) return
  await changeOrder(store, order_id, "credit_line", () => [
    {
      action: "CREDIT_LINE_ADD",
      reference: "payment_collection",
      reference_id: applied.collection_id,
      amount: amount.toFixed(),
    },
  ])
}

function refuseReversals({ plan: { order, stage }, applied }: Books): void {
  const stands = (id: string): boolean =>
    id === REMAINDER
      ? stage === "refunded" || stage === "canceled"
      : order.refunds.some((one) => one.id === id)
  if (applied.refunds.every(stands)) return
  throw problem(`A refund of order #${order.number} was taken back after it was imported`, {
    cause: "an imported refund was taken back in its shop",
    remedy: "Medusa cannot undo a refund. Enter the payment in the store, and set this to done.",
  })
}

export async function settlePayments(
  store: StoreTransaction,
  order_id: string,
  plan: Plan,
  applied: Applied,
): Promise<void> {
  const { order, stage, known } = plan
  const currency = new Currency(order.currency_code)
  const books = { store, order_id, plan, applied, currency }
  const total = currency.round(order.total)
  refuseReversals(books)

  const captured = known ? totalOf(await readPayments(books), "captured") : decimal(0)
  // An earlier payment does not cover what has been added to the order since.
  const paidOnce = captured.isZero() && (order.paid_at || stage === "refunded")
  const isPaid = paidOnce || stage === "paid" || stage === "completed"
  const due = currency.round(total.minus(captured))
  if (due.gt(0) && isPaid) {
    const fallback = known ? order.updated_at : order.created_at
    await capture(books, due, (captured.isZero() && order.paid_at) || fallback)
  }
  // A shop can record a refund before the payment, as a rebate on cash on delivery.
  const isUnpaid = !isPaid && captured.isZero()
  applied.deferred_refunds = isUnpaid ? order.refunds.map(({ id }) => id) : undefined
  if (!isUnpaid) await refundAll(books)

  await updateCollection(books, total)
}

async function updateCollection(books: Books, total: Decimal): Promise<void> {
  const {
    store,
    applied,
    plan: { stage },
  } = books
  const { own = [], others = [] } = Object.groupBy(await readPayments(books), (payment) =>
    payment.collection_id === applied.collection_id ? "own" : "others",
  )
  const paid = totalOf(own, "captured")
  const amount = MathBN.max(total.minus(totalOf(others, "captured")), paid)
  const unpaid = paid.gt(0)
    ? "partially_authorized"
    : stage === "canceled"
      ? "canceled"
      : "not_paid"
  const figures = {
    amount: amount.toFixed(),
    authorized_amount: paid.toFixed(),
    captured_amount: paid.toFixed(),
    refunded_amount: totalOf(own, "refunded").toFixed(),
    status: paid.gte(amount) ? "completed" : unpaid,
  } as const
  await store.call(store.container.resolve(Modules.PAYMENT), (payments, context) =>
    payments.updatePaymentCollections({ id: applied.collection_id }, figures, context),
  )
}
