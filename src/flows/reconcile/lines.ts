import { dayIn } from "../../connectors/dates"
import type { Finding, Period } from "../../types/reports"
import type { Session } from "../connections/session"
import { remoteOf } from "../reports/findings"
import { isIn } from "../reports/period"
import { type Entry, isBill } from "./entries"
import { isInvoicedByRemote, netDifference } from "./invoiced"
import { judgeExtra, judgeNet, judgePair, type Verdict } from "./judge"
import { type Extra, isLike, type Pair, type PairedOrder } from "./pair"
import { canRead } from "./read"

/** One disagreement of an order's, of any date. */
interface Fault {
  verdict: Verdict
  entity: Entry["entity"]
  entry?: Entry
  remote: Finding["remote"]
  /** It belongs to the period of each of these times, and the first that fits is its date. */
  times: string[]
  pair?: Pair
  extra?: Extra
}

function faultsOfRecords(session: Session, paired: PairedOrder): Fault[] {
  const { order, pairs, extras } = paired
  const spare = new Set(extras)
  const ofExtra = (extra: Extra, entry?: Entry): Fault => {
    spare.delete(extra)
    const { entity, held } = extra
    const verdict = judgeExtra(session, paired, extra, !!entry)
    // What has no date in the store belongs to the period of its order too.
    const times = [entry?.created_at, held.created_at, entry ? undefined : order.created_at]
    const known = times.filter((time) => time !== undefined)
    return { verdict, entity, entry, remote: remoteOf(held), times: known, extra }
  }

  const faults = pairs.flatMap((pair): Fault[] => {
    const { entry } = pair
    const { entity, record, created_at } = entry
    const copies = [...spare]
      .filter((extra) => extra.entity === entity && isLike(entry, extra.held, order.currency_code))
      .map((extra) => ofExtra(extra, entry))
    const verdict = judgePair(session, paired, pair)
    if (!verdict) return copies
    const gone = canRead(session.remote, entity) && record?.remote
    const shown = pair.substitute ?? pair.held ?? (gone && { id: gone.id, number: gone.number })
    const remote = shown ? remoteOf(shown) : null
    return [{ verdict, entity, entry, remote, times: [created_at], pair }, ...copies]
  })
  return [...faults, ...[...spare].map((extra) => ofExtra(extra))]
}

/** Only for an order none of whose bills is wrong by itself, since that would say the same again. */
function faultOfNet(session: Session, paired: PairedOrder, others: Fault[]): Fault[] {
  const { books, pairs } = paired
  const { invoices, credits } = session.remote
  if (!books || !invoices || !credits || isInvoicedByRemote(session, books)) return []
  const ofBills = others.filter(({ entity }) => isBill(entity))
  if (ofBills.some(({ verdict }) => verdict.outcome !== "skipped")) return []
  const difference = netDifference(paired, books, {
    pairs: ofBills.flatMap(({ pair }) => pair ?? []),
    extras: ofBills.flatMap(({ extra }) => extra?.held ?? []),
  })
  if (!difference) return []
  const dated = pairs.filter(({ entry }) => entry.entity === "order" || isBill(entry.entity))
  return [
    {
      verdict: judgeNet(session, difference),
      entity: "order",
      entry: { ...pairs[0].entry, amount: difference.store },
      remote: remoteOf({ ...books.holdings.order, lines: undefined, total: difference.remote }),
      times: dated.map(({ entry }) => entry.created_at),
    },
  ]
}

/**
 * A line for each of the order's records in the period that the two sides do not have alike. An old
 * order that has changed in the remote is listed whole, since any of its records may be what changed.
 */
export function findingsOf(
  session: Session,
  period: Period,
  paired: PairedOrder,
  hasChanged: boolean,
): Finding[] {
  const { order } = paired
  const faults = faultsOfRecords(session, paired)
  return [...faults, ...faultOfNet(session, paired, faults)].flatMap((fault): Finding[] => {
    const { verdict, entity, entry, remote, times } = fault
    const earlier = times.find((time) => Date.parse(time) < Date.parse(period.since))
    const time =
      times.find((created_at) => isIn(period, { created_at })) ??
      (hasChanged ? earlier && times[0] : undefined)
    if (!time) return []
    return [
      {
        ...verdict,
        entity,
        local_id: entry?.id ?? null,
        order_id: order.id,
        reference: order.reference,
        date: dayIn(period.time_zone, time),
        amount: entry?.amount ?? null,
        currency_code: order.currency_code,
        record_id: entry?.record?.id ?? null,
        remote,
        ...(hasChanged && { changed_lately: true }),
      },
    ]
  })
}
