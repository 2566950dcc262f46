import type { StoreOrder } from "../../medusa/types"
import {
  type Handover,
  isLinked,
  type LedgerRecord,
  mayHaveArrived,
} from "../../modules/sync/ledger"
import type { Connection } from "../../modules/sync/types"
import type { Session } from "../connections/session"
import { isOn } from "../records/registry"

/** Why a connection does not get an order at all, each with the words that people are given. */
export const EXCLUSIONS = {
  draft: "it is a draft",
  checkout_unfinished: "its checkout was never finished",
  withheld: "it was imported from a shop that does not forward",
  other_channel: "it is from another sales channel",
}

export interface Scope {
  exclusion: keyof typeof EXCLUSIONS | null
  /** Why the order must be found in the remote, and may not be created there. */
  mustLink: "before_start" | "orders_off" | null
  /**
   * Set if the order was not this connection's to send from the moment it was placed. It may then
   * have reached the remote by another road, and is looked for before it is created.
   */
  handover: Handover | null
  /** Set if what happened to the order earlier is taken to be in the remote already. */
  oursSince: Handover | null
}

export interface ScopeSettings extends Pick<
  Connection,
  "start_date" | "scope_changed_at" | "sales_channel_ids"
> {
  sendsOrders: boolean
  now: Date
}

type ScopedOrder = Pick<
  StoreOrder,
  "placed_after" | "is_draft" | "checked_out" | "withheld" | "sales_channel_id"
>
type ScopedRecord = Pick<LedgerRecord, "must_link" | "link" | "handover" | "remote" | "intent">

/** A change of settings takes no order away from a connection that has it. */
function exclusionOf(
  { sales_channel_ids }: ScopeSettings,
  order: ScopedOrder,
  record: ScopedRecord | undefined,
): Scope["exclusion"] {
  if (order.is_draft) return "draft"
  if (!record && !order.checked_out) return "checkout_unfinished"
  if (order.withheld && !(record && mayHaveArrived(record))) return "withheld"
  const isInChannel = sales_channel_ids?.includes(order.sales_channel_id ?? "") ?? true
  return record || isInChannel ? null : "other_channel"
}

/** The handover that the order would get if its record were opened now. */
function newHandover(settings: ScopeSettings, placed: Date): Handover | null {
  const { start_date, scope_changed_at, sendsOrders, now } = settings
  const since = (sales: Date, refunds = sales): Handover => ({
    sales: sales.toISOString(),
    refunds: refunds.toISOString(),
  })
  if (!sendsOrders) return since(now, start_date)
  if (placed < start_date) return since(start_date)
  // An earlier start date, a switch or another channel may have brought it into scope since.
  return placed < scope_changed_at ? since(scope_changed_at) : null
}

/** Whether an order is a connection's to send, and how much of its history. */
export function decideScope(
  settings: ScopeSettings,
  order: ScopedOrder,
  record?: ScopedRecord,
): Scope {
  const placed = new Date(order.placed_after)
  const isBeforeStart = placed < settings.start_date
  const obstacle = isBeforeStart ? "before_start" : settings.sendsOrders ? null : "orders_off"
  const mustLink = (record?.must_link ?? true) ? obstacle : null
  // A record keeps the handover with which it was opened, so later settings book nothing twice.
  const fixed = record ? record.handover : newHandover(settings, placed)
  return {
    exclusion: exclusionOf(settings, order, record),
    mustLink,
    handover: fixed ?? (isBeforeStart ? newHandover(settings, placed) : null),
    oursSince: mustLink || isLinked(record) ? fixed : null,
  }
}

export function scopeOf(session: Session, order: ScopedOrder, record?: ScopedRecord): Scope {
  const settings = { ...session.connection, sendsOrders: isOn(session, "order"), now: new Date() }
  return decideScope(settings, order, record)
}

/** Whether something that happened to the order at that time is ours to book. */
export function isOurs(
  { oursSince }: Scope,
  kind: keyof Handover,
  { created_at }: { created_at: string },
): boolean {
  return !oursSince || created_at >= oursSince[kind]
}

/** Which part of the handover each accounting document goes by. */
export const HANDOVER_OF = {
  payment: "sales",
  invoice: "sales",
  refund: "refunds",
  credit: "refunds",
} as const satisfies Record<string, keyof Handover>
