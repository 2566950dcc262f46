import type { Context, PaymentCollectionStatus } from "@medusajs/framework/types"
import { MathBN, Modules } from "@medusajs/framework/utils"
import { changeOrder } from "./orders"
import type { StoreTransaction } from "../transaction"

// The money has already moved in the other shop. The payment module's documented methods, such as
// `capturePayment`, would have a provider move it again, so these use the methods that Medusa
// generates for each of the module's models, which only write a row.

type CreateMethod =
  `create${"PaymentCollection" | "PaymentSession" | "Payment" | "Capture" | "Refund"}s`
/** The module has these methods, though its interface leaves most of them out. */
type GeneratedMethods = Record<
  CreateMethod,
  (data: object, context: Context) => Promise<{ id: string }>
>

/** Money that moved on an order. The amount is positive, for a refund too. */
interface Movement {
  order_id: string
  currency_code: string
  amount: string
  created_at: Date
}

async function create(
  store: StoreTransaction,
  method: CreateMethod,
  data: object,
): Promise<string> {
  const payments = store.container.resolve<GeneratedMethods>(Modules.PAYMENT as string)
  return (await store.call(payments, (_, context) => payments[method](data, context))).id
}

/** The order module keeps its own list of what was paid, from which it works out what is due. */
async function addOrderTransaction(
  store: StoreTransaction,
  { order_id, currency_code, amount }: Movement,
  reference: "capture" | "refund",
  reference_id: string,
): Promise<void> {
  const signed = reference === "refund" ? MathBN.mult(amount, -1).toFixed() : amount
  const data = { order_id, currency_code, reference, reference_id, amount: signed }
  await store.call(store.container.resolve(Modules.ORDER), (orders, context) =>
    orders.addOrderTransactions(data, context),
  )
}

/** Returns the collection's id. */
export async function createPaymentCollection(
  store: StoreTransaction,
  order_id: string,
  collection: Omit<Movement, "order_id">,
): Promise<string> {
  const id = await create(store, "createPaymentCollections", collection)
  await store.linkToOrder(order_id, Modules.PAYMENT, "payment_collection_id", id)
  return id
}

export interface CollectionFigures {
  amount: string
  authorized_amount: string
  captured_amount: string
  refunded_amount: string
  status: PaymentCollectionStatus
}

export async function updatePaymentCollection(
  store: StoreTransaction,
  id: string,
  figures: CollectionFigures,
): Promise<void> {
  await store.call(store.container.resolve(Modules.PAYMENT), (payments, context) =>
    payments.updatePaymentCollections({ id }, figures, context),
  )
}

/** Records a payment that was authorized and captured at once. */
export async function recordPayment(
  store: StoreTransaction,
  paid: Movement & { collection_id: string; provider_id: string; metadata: object },
): Promise<void> {
  const { amount, created_at, provider_id, metadata } = paid
  const shared = {
    amount,
    created_at,
    currency_code: paid.currency_code.toLowerCase(),
    payment_collection_id: paid.collection_id,
    provider_id,
    data: {},
  }
  const session = { ...shared, status: "authorized", authorized_at: created_at }
  const payment = await create(store, "createPayments", {
    ...shared,
    payment_session: await create(store, "createPaymentSessions", session),
    captured_at: created_at,
    metadata,
  })
  const id = await create(store, "createCaptures", { payment, amount, created_at })
  await addOrderTransaction(store, paid, "capture", id)
}

export async function recordRefund(
  store: StoreTransaction,
  refund: Movement & { payment_id: string; note: string | null },
): Promise<void> {
  const { payment_id: payment, amount, created_at, note } = refund
  const data = { payment, amount, created_at, note, status: "succeeded" }
  await addOrderTransaction(store, refund, "refund", await create(store, "createRefunds", data))
}

/** What the customer still has to pay. It is negative if the store owes them money. */
export async function readAmountDue(store: StoreTransaction, order_id: string): Promise<string> {
  const { summary } = await store.call(store.container.resolve(Modules.ORDER), (orders, context) =>
    orders.retrieveOrder(order_id, { select: ["id", "version"], relations: ["summary"] }, context),
  )
  return String(summary!.raw_pending_difference.value)
}

/** Lowers the order's total by this amount, and leaves its lines as they are. */
export function addCreditLine(
  store: StoreTransaction,
  order_id: string,
  collection_id: string,
  amount: string,
): Promise<void> {
  return changeOrder(store, order_id, "credit_line", () => [
    {
      action: "CREDIT_LINE_ADD",
      reference: "payment_collection",
      reference_id: collection_id,
      amount,
    },
  ])
}
