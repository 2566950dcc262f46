import { dayIn } from "../../connectors/dates"
import type { ListedRecord } from "../../connectors/listing"
import type { Difference, Finding, FindingAction, Period } from "../../types/reports"
import { remoteOf } from "../reports/findings"
import { isIn } from "../reports/period"
import { HANDOVER_OF, isOurs, scopeOf } from "../orders/scope"
import type { Session } from "../connections/session"
import { entityNamed, switchedOffBy } from "../records/registry"
import { whyNotResend } from "./resend"
import type { Entry } from "./entries"
import { isCanceledThere, isLike, isSameAmount, type Pair, type PairedOrder } from "./pair"

type Verdict = [outcome: Difference, reason: string, action: FindingAction | null]

/** Why the ledger has not brought the remote up to date, if it knows that it has not. */
function whyBehind({ record }: Entry): string | undefined {
  if (record?.state === "failed") return "it failed, and is among the problems"
  if (record?.state === "pending") return "it is waiting to be sent"
  return record?.skipped_by ? "it was set to done by hand" : undefined
}

function judgeAbsent(session: Session, paired: PairedOrder, entry: Entry): Verdict {
  const { record, entity } = entry
  const { name } = session.connection
  if (record?.remote && session.remote.list) {
    const action = whyNotResend(paired.order, record, paired.records) ? "link" : "resend"
    return ["missing", `it was deleted in ${name}`, action]
  }
  const behind = whyBehind(entry)
  if (behind) return [record?.skipped_by ? "skipped" : "missing", behind, "sync"]
  if (record?.state === "skipped")
    return ["skipped", record.skip_reason?.toLowerCase() ?? "it was skipped", "sync"]
  const off = switchedOffBy(session, entityNamed(entity))
  if (off) return ["skipped", `${off} sync is off`, null]
  const { order, record: parent } = paired
  const scope = scopeOf(session, order, parent)
  const isEarlier = entity === "order" ? scope.mustLink : !isOurs(scope, HANDOVER_OF[entity], entry)
  // A backfill leaves a linked order alone, unless the remote was only taken to know it.
  const action = parent?.remote && !session.remote.orders?.uses_store_ids ? null : "backfill"
  if (isEarlier) return ["skipped", "it is from before the start date", action]
  return ["missing", "it has not been sent", "sync"]
}

function howDifferent(
  { connection: { name } }: Session,
  currency_code: string,
  entry: Entry,
  held: ListedRecord,
): string | undefined {
  if (entry.canceled)
    return held.state === "booked" ? `it is cancelled in the store, and not in ${name}` : undefined
  if (isCanceledThere({ entry, held })) return `it is cancelled in ${name}`
  if (held.currency_code.toLowerCase() !== currency_code) return "the currency differs"
  if (!isSameAmount(held, entry.amount, currency_code)) return "the amount differs"
  return held.state === "draft" ? `it is not confirmed in ${name}` : undefined
}

function judge(session: Session, paired: PairedOrder, pair: Pair): Verdict | undefined {
  const { entry, held, substitute } = pair
  // Sending it again would double what someone has entered in its place.
  if (substitute) {
    const lost = `it was ${held ? "cancelled" : "deleted"} in ${session.connection.name}`
    return ["different", `${lost} and entered again`, "link"]
  }
  if (!held) return entry.canceled ? undefined : judgeAbsent(session, paired, entry)
  const reason = howDifferent(session, paired.order.currency_code, entry, held)
  if (!reason) return undefined
  const behind = whyBehind(entry)
  const isPending = entry.record?.state === "pending"
  if (behind) return ["different", isPending ? behind : `${reason}; ${behind}`, "sync"]
  return ["different", reason, session.remote.list ? "correct" : "sync"]
}

/** A line for each of the order's entries in the period that the remote does not have as it is. */
export function findingsOf(session: Session, period: Period, paired: PairedOrder): Finding[] {
  const { order, pairs, extras } = paired
  const { currency_code } = order
  const line = (
    [outcome, reason, action]: Verdict,
    entity: Entry["entity"],
    entry: Entry | undefined,
    held: ListedRecord | undefined,
  ): Finding => {
    const gone = session.remote.list && entry?.record?.remote
    return {
      outcome,
      reason,
      entity,
      local_id: entry?.id ?? null,
      order_id: order.id,
      reference: order.reference,
      date: dayIn(period.time_zone, (entry ?? order).created_at),
      amount: entry?.amount ?? null,
      currency_code,
      record_id: entry?.record?.id ?? null,
      remote: held ? remoteOf(held) : gone ? remoteOf({ id: gone.id, number: gone.number }) : null,
      action,
      ...(action === "sync" && entry?.record?.state === "pending" && { pending: true }),
    }
  }

  const { name } = session.connection
  const findings: Finding[] = []
  const spare = new Set(extras)
  for (const pair of pairs) {
    const { entry, held, substitute } = pair
    const copies = [...spare].filter(
      (extra) => extra.entity === entry.entity && isLike(entry, extra.held, currency_code),
    )
    for (const copy of copies) spare.delete(copy)
    if (!isIn(period, entry)) continue
    const verdict = judge(session, paired, pair)
    if (verdict) findings.push(line(verdict, entry.entity, entry, substitute ?? held))
    const twice: Verdict = ["duplicated", `${name} has it more than once`, "correct"]
    findings.push(...copies.map((copy) => line(twice, entry.entity, entry, copy.held)))
  }
  // With no date in the store, these belong to the period of their order.
  const unknown: Verdict = ["different", `only ${name} has it`, "correct"]
  for (const { entity, held } of isIn(period, order) ? spare : [])
    findings.push(line(unknown, entity, undefined, held))
  return findings
}
