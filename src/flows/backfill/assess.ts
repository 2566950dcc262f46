import type { RemoteRecord } from "../../connectors/contract"
import type { OrderDocument } from "../../connectors/documents"
import { isRefusal } from "../../modules/queue"
import type { BackfillOutcome } from "../../types/reports"
import { cashOf } from "../books/cash"
import { linesOf } from "../books/sale"
import { fulfilledOf, paymentMethod } from "../orders/document"
import { checkCustomer } from "../customers/push"
import { objectionTo } from "../orders/link"
import { awaitsShipping } from "../orders/erased"
import type { LedgeredOrder } from "../reports/orders"
import { isAssumed, whyExcluded } from "../orders/scope"
import { isOn, type Session } from "../connections/session"
import type { StoreOrder } from "../../medusa/types"

export interface Assessment {
  outcome: BackfillOutcome
  reason: string
  remote?: RemoteRecord
}

const OVER = ["completed", "archived"]

function whySkipped(session: Session, { order, record }: LedgeredOrder): string | undefined {
  if (record?.skipped_by) return "it was set to done by hand"
  if (record?.remote && !isAssumed(session, record))
    return record.linked ? "it is already linked" : "it was already sent"
  if (!record && !order.checked_out) return "its checkout was never finished"
  return whyExcluded(session, order, record)
}

/** A new order is released to the warehouse, so one that has left must be marked as shipped there. */
function whyItMayShipAgain(session: Session, order: StoreOrder): string | undefined {
  const { remote, connection } = session
  if (!remote.shipments || order.status === "canceled") return undefined
  const again = `so ${connection.name} would ship it again`
  const units = fulfilledOf(order)
  const fulfilled = (id: string): number => units[id] ?? 0
  const goods = linesOf(order).filter(({ requires_shipping }) => requires_shipping)
  if (OVER.includes(order.status) && goods.some(({ id, quantity }) => fulfilled(id) < quantity))
    return `it is ${order.status} but not wholly fulfilled in the store, ${again}`
  if (!goods.some(({ id }) => fulfilled(id))) return undefined
  if (!remote.shipments.save) return `it has shipped and the connector cannot say so, ${again}`
  return isOn(session, "fulfillment")
    ? undefined
    : `it has shipped and fulfillment sync is off, ${again}`
}

/** The cause of the first failure that sending it would meet, as far as reading can tell. */
async function whyItWouldFail(
  session: Session,
  order: StoreOrder,
  document: OrderDocument,
): Promise<string | undefined> {
  const { remote, mapper, redactor } = session
  if (order.erased && awaitsShipping(order)) return "its address was erased before it shipped"
  const items = remote.lookups?.sku ? document.lines.filter(({ kind }) => kind === "item") : []
  const cash = remote.lookups?.payment_method && remote.payments ? cashOf(order) : []
  try {
    await redactor.guard(async () => {
      await Promise.all(items.map(({ product }) => mapper.mapped("sku", product)))
      await checkCustomer(session, order.customer_id)
      await remote.orders?.check?.(document)
      for (const { method } of cash) await mapper.mapped("payment_method", paymentMethod(method))
    })
    return undefined
  } catch (error) {
    if (!isRefusal(error)) throw error
    return typeof error.cause === "string" ? error.cause : error.message
  }
}

/** What a backfill does with an order. It only reads, so a dry run and a real one decide alike. */
export async function assess(
  session: Session,
  ledgered: LedgeredOrder,
  document: OrderDocument,
): Promise<Assessment> {
  const { order } = ledgered
  const { name } = session.connection
  const skipped = whySkipped(session, ledgered)
  if (skipped) return { outcome: "skip", reason: skipped }

  const { id, reference, external_id } = document
  const found = (await session.remote.orders?.find?.({ id, reference, external_id })) ?? []
  const own = found.find((one) => one.external_id === external_id)
  if (own)
    return {
      outcome: "link",
      reason: "it was sent before, and what is missing is sent now",
      remote: own,
    }
  const [remote, other] = found
  if (other)
    return { outcome: "refuse", reason: `${name} has several orders with its reference`, remote }
  if (remote) {
    const objection = objectionTo(session.connection, document, remote)
    if (objection) return { outcome: "refuse", reason: objection.cause, remote }
    // Linking it would cancel an order that is live there.
    if (order.status === "canceled" && !remote.inactive)
      return {
        outcome: "refuse",
        reason: `it is cancelled in the store, and not in ${name}`,
        remote,
      }
    return { outcome: "link", reason: `${name} has it already`, remote }
  }

  if (order.status === "canceled" && !cashOf(order).length)
    return { outcome: "skip", reason: "it was cancelled before any payment" }
  const refusal =
    whyItMayShipAgain(session, order) ?? (await whyItWouldFail(session, order, document))
  if (refusal) return { outcome: "refuse", reason: refusal }
  return { outcome: "create", reason: whatIsLeft(order) }
}

function whatIsLeft(order: StoreOrder): string {
  if (order.status === "canceled") return "it is cancelled, and was paid"
  if (!Object.keys(fulfilledOf(order)).length) return "it has not shipped"
  return "it has shipped, in whole or in part, and is marked so"
}
