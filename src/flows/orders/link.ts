import type { RemoteRecord } from "../../connectors/contract"
import type { OrderDocument } from "../../connectors/documents"
import type { StoreOrder } from "../../medusa/types"
import type { JobError } from "../../modules/queue"
import { mayHaveArrived } from "../../modules/sync/ledger"
import { problem } from "../common/problem"
import type { Session } from "../connections/session"
import type { Attempt } from "../records/attempt"
import { decideLink, type LinkDecision, type Objection, severalMatches } from "../records/linking"
import { isOn } from "../records/registry"
import { coversAllGoods, goodsOf, quantityIn, standingFulfillments } from "./progress"
import { type Scope, scopeOf } from "./scope"

export type OrderLink =
  | Exclude<LinkDecision, { action: "ask" }>
  | { action: "ask"; remote?: RemoteRecord; problem: JobError }

interface Risk {
  fact: string
  /** What would take the risk away. */
  cure: string
}

/** A new order is released to the warehouse, so goods that have left must be marked as shipped there. */
function riskOfShippingAgain(session: Session, order: StoreOrder): Risk | undefined {
  const { shipments } = session.remote
  if (!shipments || order.status === "canceled") return undefined
  const fulfillments = standingFulfillments(order)
  if (["completed", "archived"].includes(order.status) && !coversAllGoods(order, fulfillments)) {
    const fact = `it is ${order.status} but not wholly fulfilled in the store`
    return { fact, cure: "Fulfil the rest in the store and retry" }
  }
  if (!goodsOf(order).some((line) => quantityIn(fulfillments, line))) return undefined
  if (!shipments.save)
    return {
      fact: "it has shipped and the connector cannot say so",
      cure: "Enter it there by hand",
    }
  if (isOn(session, "fulfillment")) return undefined
  return { fact: "it has shipped and fulfillment sync is off", cure: "Turn that on and retry" }
}

interface Findings {
  candidates: RemoteRecord[]
  risk: Risk | undefined
  mustLink: Scope["mustLink"]
}

function problemFor(
  objection: Objection,
  name: string,
  { reference }: StoreOrder,
  { candidates, risk, mustLink }: Findings,
): JobError {
  const ask = (message: string, cause: string, remedy: string): JobError => {
    const fix = { type: "link", backfill: objection.reason === "no_match" } as const
    return problem(message, { code: objection.reason, cause, remedy, fix })
  }
  const found = `${name} has order #${reference} as ${objection.remote?.number ?? objection.remote?.id}`
  switch (objection.reason) {
    case "several_matches":
      return severalMatches(name, candidates, "order", "reference")
    case "inactive_in_remote":
      return ask(
        `${found}, which is cancelled or unconfirmed`,
        "the order with the same reference is cancelled or unconfirmed",
        `Confirm it in ${name} or change its reference there, then retry.`,
      )
    case "canceled_only_in_store":
      return ask(
        `${found}, which is live, though the store has cancelled it`,
        `it is cancelled in the store, and not in ${name}`,
        `Cancel it in ${name} too, then retry. If it has shipped there, skip it and book what follows by hand.`,
      )
    case "amount_differs":
      return ask(
        `${name} ${objection.difference.description}`,
        "the order with the same reference has another amount",
        `If it is the same order, link it. If not, change its reference in ${name} and retry.`,
      )
    case "would_ship_again": {
      const cause = `${risk?.fact}, so ${name} would ship it again`
      const remedy = `${risk?.cure}. Or link it to its order in ${name}, or skip it.`
      return ask(`Order #${reference} was not sent: ${cause}`, cause, remedy)
    }
    case "no_match": {
      const why =
        mustLink === "before_start"
          ? "is from before the start date"
          : "is not sent, as order sync is off"
      return ask(
        `Order #${reference} ${why}, and ${name} has no order with its reference`,
        `the order ${why}`,
        `Link it to its order in ${name}, send it there in full, or skip it and book what follows by hand.`,
      )
    }
  }
}

/** Looks in the remote for an order that may have reached it by another road. It writes nothing. */
export async function planOrderLink(
  session: Session,
  order: StoreOrder,
  { id, external_id, reference, total, currency_code }: OrderDocument,
  mustLink: Scope["mustLink"],
): Promise<OrderLink> {
  const candidates = (await session.remote.orders?.find?.({ id, external_id, reference })) ?? []
  const risk = riskOfShippingAgain(session, order)
  const canceled = order.status === "canceled"
  const ours = { external_id, total, currency_code, canceled, wouldShipAgain: !!risk }
  const decision = decideLink({ ours, candidates, mayCreate: !mustLink })
  if (decision.action !== "ask") return decision
  const findings = { candidates, risk, mustLink }
  const { remote } = decision
  return {
    action: "ask",
    remote,
    problem: problemFor(decision, session.connection.name, order, findings),
  }
}

/** Links an order that the remote has by another road, or throws if a person must decide. */
export async function linkIfRemoteHasIt(
  attempt: Attempt,
  order: StoreOrder,
  document: OrderDocument,
): Promise<void> {
  const { record, remote } = attempt
  const { counterpart } = attempt.sync.ledger
  const { handover, mustLink } = scopeOf(attempt, order, record)
  // A refused write does not stop it looking again, since someone may have entered the order by hand.
  if (!handover || mayHaveArrived(record) || (mustLink && record.intent)) return
  if (mustLink && remote.orders?.uses_store_ids)
    return counterpart.link(record, "assumed", { id: order.id }, handover)

  const link = await planOrderLink(attempt, order, document, mustLink)
  if (link.action === "ask") throw link.problem
  if (link.action === "adopt") await counterpart.link(record, "adopted", link.remote, handover)
}
