import type { RemoteRecord } from "../../connectors/contract"
import { DAY_MS } from "../../connectors/dates"
import { decimal } from "../books/money"
import { type Difference, differenceOf, type Priced } from "./verify"

export interface LinkQuestion {
  /** The store's side. Facts that an entity does not have, such as a customer's total, are left out. */
  ours: Priced & {
    external_id?: string
    canceled?: boolean
    /** Creating it would have the remote's warehouse ship goods that have left already. */
    wouldShipAgain?: boolean
    /** An order's time, and what its customer is known by: remote id, email and names, in lower case. */
    placed?: { at: string; customer: string[] }
  }
  /** What the remote has that no other record has claimed: under the same reference or email, or on the same order. */
  candidates: RemoteRecord[]
  mayCreate: boolean
  /** Whether saving one that has our own id again can do no harm. If not, it is judged like any other. */
  maySaveAgain?: boolean
  /** A person has undone its link, and so wants to be asked. */
  wasUnlinked?: boolean
  /** Set if a person chose the candidate. */
  chosen?: { acceptsDifference: boolean }
}

export type Objection =
  | { reason: "no_match" | "would_ship_again" | "link_undone" }
  | { reason: "several_matches" | "inactive_in_remote" | "canceled_only_in_store" }
  /** It is one of ours, but not this one, as after the store was restored from a backup. */
  | { reason: "ours_unknown" | "older_than_ours" }
  | { reason: "amount_differs"; difference: Difference }

export type LinkDecision =
  | { action: "create"; remote?: undefined }
  /** It was made under our own id. Saving it again doubles nothing, and finishes what was left undone. */
  | { action: "save_again"; remote: RemoteRecord }
  | { action: "adopt"; remote: RemoteRecord }
  | ({ action: "ask"; remote?: RemoteRecord; candidates: RemoteRecord[] } & Objection)

/** A remote gives its times in whole seconds. */
const SECOND_MS = 1000
const NEAR_SHARE = 0.25

/** Whether an order with the store's reference may be the store's, since other channels use the same numbers. */
function resemblance(
  ours: LinkQuestion["ours"],
  theirs: RemoteRecord,
): "alike" | "doubtful" | "none" {
  if (!ours.placed || !theirs.placed) return "alike"
  const olderBy = Date.parse(ours.placed.at) - Date.parse(theirs.placed.at)
  const isSameAmount = !differenceOf(ours, theirs)
  const isSameCustomer = Object.values(theirs.placed.customer).some(
    (known) => known && ours.placed?.customer.includes(known.trim().toLowerCase()),
  )
  // Staff may key an order in on a collective customer, and leave out its shipping or a discount.
  const isNearAmount = decimal(theirs.total ?? ours.total ?? 0)
    .minus(ours.total ?? 0)
    .abs()
    .lte(decimal(ours.total ?? 0).times(NEAR_SHARE))
  if (olderBy <= SECOND_MS) return isSameCustomer || isNearAmount ? "alike" : "none"
  // Within a day, clocks and time zones can make a later order seem the older one.
  if (olderBy <= DAY_MS) return isSameCustomer ? "alike" : isSameAmount ? "doubtful" : "none"
  return isSameCustomer && isSameAmount ? "doubtful" : "none"
}

function objectionTo({ ours, chosen }: LinkQuestion, remote: RemoteRecord): Objection | undefined {
  const difference = differenceOf(ours, remote)
  if (chosen?.acceptsDifference)
    return difference?.of === "currency" ? { reason: "amount_differs", difference } : undefined
  if (remote.inactive && !ours.canceled) return { reason: "inactive_in_remote" }
  if (difference) return { reason: "amount_differs", difference }
  if (chosen) return undefined
  // Taking it would either cancel an order that is live there, or show it as synced while it ships.
  if (ours.canceled && !remote.inactive) return { reason: "canceled_only_in_store" }
  if (remote.external_id)
    return remote.external_id === ours.external_id ? undefined : { reason: "ours_unknown" }
  return resemblance(ours, remote) === "doubtful" ? { reason: "older_than_ours" } : undefined
}

/** Whether to create a record in the remote, to take one that is there, or to ask a person. */
export function decideLink(question: LinkQuestion): LinkDecision {
  const { ours, mayCreate, maySaveAgain, wasUnlinked, chosen } = question
  const isOwn = ({ external_id }: RemoteRecord): boolean =>
    !!external_id && external_id === ours.external_id
  const alike = question.candidates.filter((one) => isOwn(one) || resemblance(ours, one) !== "none")
  const own = alike.find(isOwn)
  // One that was cancelled and entered again is no rival to the one that counts.
  const active = alike.filter((one) => !one.inactive || one === own)
  const candidates = own && !own.inactive ? [own] : active.length && !chosen ? active : alike
  const [remote, another] = candidates
  const ask = (objection: Objection): LinkDecision => ({
    action: "ask",
    remote,
    candidates,
    ...objection,
  })

  if (wasUnlinked) return ask({ reason: "link_undone" })
  if (another) return ask({ reason: "several_matches" })
  if (!remote) {
    if (!mayCreate) return ask({ reason: "no_match" })
    return ours.wouldShipAgain ? ask({ reason: "would_ship_again" }) : { action: "create" }
  }
  // One that is only a draft was never finished, and a cancellation of ours must still reach it.
  if (own && mayCreate && (maySaveAgain || own.inactive || ours.canceled))
    return { action: "save_again", remote }
  const objection = objectionTo(question, remote)
  return objection ? ask(objection) : { action: "adopt", remote }
}
