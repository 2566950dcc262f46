import type { RemoteRecord } from "../../connectors/contract"
import type { JobError } from "../../modules/queue"
import { problem } from "../common/problem"
import { type Difference, differenceOf, type Priced } from "./verify"

export interface LinkQuestion {
  /** The store's side. Facts that an entity does not have, such as a customer's total, are left out. */
  ours: Priced & {
    external_id?: string
    canceled?: boolean
    /** Creating it would have the remote's warehouse ship goods that have left already. */
    wouldShipAgain?: boolean
  }
  /** What the remote has under the same reference or email, or under what a person typed. */
  candidates: RemoteRecord[]
  mayCreate: boolean
  /** Set if a person chose the candidate, and so has judged whether it is live. */
  chosen?: { acceptsOtherTotal: boolean }
}

export type Objection =
  | { reason: "no_match" | "would_ship_again"; remote?: undefined }
  | {
      reason: "several_matches" | "inactive_in_remote" | "canceled_only_in_store"
      remote: RemoteRecord
    }
  | { reason: "amount_differs"; remote: RemoteRecord; difference: Difference }

export type LinkDecision =
  | { action: "create"; remote?: undefined }
  /** An earlier connection made it under our own id. Saving it again doubles nothing, and fills any gap. */
  | { action: "save_again"; remote: RemoteRecord }
  | { action: "adopt"; remote: RemoteRecord }
  | ({ action: "ask" } & Objection)

/** Whether to create a record in the remote, to take one that is there, or to ask a person. */
export function decideLink({ ours, candidates, mayCreate, chosen }: LinkQuestion): LinkDecision {
  const own = candidates.find(({ external_id }) => external_id && external_id === ours.external_id)
  if (own && mayCreate) return { action: "save_again", remote: own }

  const [remote, another] = candidates
  if (another) return { action: "ask", reason: "several_matches", remote }
  if (!remote) {
    if (!mayCreate) return { action: "ask", reason: "no_match" }
    return ours.wouldShipAgain
      ? { action: "ask", reason: "would_ship_again" }
      : { action: "create" }
  }

  if (!chosen && ours.canceled === false && remote.inactive)
    return { action: "ask", reason: "inactive_in_remote", remote }
  const difference = differenceOf(ours, remote)
  if (difference && (difference.of === "currency" || !chosen?.acceptsOtherTotal))
    return { action: "ask", reason: "amount_differs", remote, difference }
  // Taking it would either cancel an order that is live there, or show it as synced while it ships.
  if (!chosen && ours.canceled && !remote.inactive)
    return { action: "ask", reason: "canceled_only_in_store", remote }
  return { action: "adopt", remote }
}

/** The problem of several `noun`s in the remote that have the same `field`. */
export function severalMatches(
  remoteName: string,
  candidates: RemoteRecord[],
  noun: string,
  field: string,
): JobError {
  const names = candidates.slice(0, 5).map(({ id, number }) => number ?? id)
  return problem(
    `${remoteName} has ${candidates.length} ${noun}s with this ${field}: ${names.join(", ")}`,
    {
      code: "several_matches",
      cause: `several ${noun}s have the same ${field}`,
      remedy: `Link the right one, or merge them in ${remoteName} and retry.`,
      fix: { type: "link", backfill: false },
    },
  )
}
