import { addDays } from "../../connectors/dates"
import { LISTED_ENTITIES, type ListedEntity, type ListedRecord } from "../../connectors/listing"
import { decimal } from "../books/money"
import { isLinked } from "../../modules/sync/ledger"
import type { LedgeredOrder } from "../records/entity"
import type { Session } from "../connections/session"
import type { Priced } from "../records/verify"
import { entriesOf, type Entry } from "./entries"

export interface Pair {
  entry: Entry
  held: ListedRecord | undefined
  /** What someone has entered in the remote in place of a record deleted or cancelled there. */
  substitute?: ListedRecord
}

/** An order's entries, of any date, beside what the remote has for them. */
export interface PairedOrder extends LedgeredOrder {
  pairs: Pair[]
  /** What names the order in the remote and stands for none of its entries. */
  extras: { entity: ListedEntity; held: ListedRecord }[]
}

export function isSameAmount(
  held: Pick<ListedRecord, "total" | "currency_code">,
  amount: string,
  currency_code: string,
): boolean {
  return decimal(held.total).eq(amount) && held.currency_code.toLowerCase() === currency_code
}

export function isLike(entry: Entry, held: ListedRecord, currency_code: string): boolean {
  return entry.entity === "order" || isSameAmount(held, entry.amount, currency_code)
}

/** An order that is closed before any goods have left is cancelled, rather than done with. */
export function isCanceledThere({ entry, held }: Pair): boolean {
  if (held?.state === "closed") return entry.canceled || !!entry.unshipped
  return held?.state === "canceled"
}

/** For a remote that cannot be read: what it accepted. A linked record was never sent to it. */
function accepted({ record }: Entry): ListedRecord[] {
  const sent = record?.sent as (Priced & { status?: string }) | null | undefined
  if (!record?.remote || !sent?.currency_code || isLinked(record)) return []
  return [
    {
      ...record.remote,
      total: sent.total ?? sent.amount ?? "0",
      currency_code: sent.currency_code,
      state: sent.status === "canceled" ? "canceled" : "booked",
      order_id: null,
    },
  ]
}

/** The ledger says which record is an entry's. One that it knows nothing of is found by its order. */
function pairUp(
  paired: PairedOrder,
  entity: ListedEntity,
  entries: Entry[],
  byId: Map<string, ListedRecord>,
  named: ListedRecord[],
): void {
  const { currency_code } = paired.order
  const spare = new Set(named.filter(({ state }) => state !== "canceled"))
  const booked = (): ListedRecord[] => [...spare].filter(({ state }) => state === "booked")
  const pairs = entries.map((entry): Pair => {
    const known = entry.record?.remote
    const candidates = known ? [] : [...spare]
    const held =
      (known && byId.get(known.id)) ??
      candidates.find((one) => isSameAmount(one, entry.amount, currency_code)) ??
      (entity === "order" ? candidates[0] : undefined)
    if (held) spare.delete(held)
    return { entry, held }
  })
  // Only what no entry has taken as its own can stand in for one that is lost.
  for (const pair of pairs) {
    const { entry, held } = pair
    if (!entry.record?.remote || (held && (entry.canceled || !isCanceledThere(pair)))) continue
    pair.substitute = booked().find((one) => isLike(entry, one, currency_code))
    if (pair.substitute) spare.delete(pair.substitute)
  }
  paired.pairs.push(...pairs)
  paired.extras.push(...booked().map((held) => ({ entity, held })))
}

export async function pairWithRemote(
  { remote, sync, connection }: Session,
  ledgered: LedgeredOrder[],
): Promise<PairedOrder[]> {
  if (!ledgered.length) return []
  const takes = { order: remote.orders, payment: remote.payments, refund: remote.refunds }
  const paired = ledgered.map((one): PairedOrder => ({ ...one, pairs: [], extras: [] }))
  const all = ledgered.map(entriesOf)
  // A day early, since the remote may be in another time zone.
  const [earliest] = ledgered.map(({ order }) => order.created_at).sort()
  const since = addDays(earliest.slice(0, 10), -1)

  // Orders come first, so that payments can be asked for by the remote's numbers for them.
  for (const entity of LISTED_ENTITIES.filter((name) => takes[name])) {
    const entries = all.map((own) => own.filter((entry) => entry.entity === entity))
    const ids = entries.flat().flatMap(({ record }) => record?.remote?.id ?? [])
    const orders = paired.map(({ order: { id, reference }, record, pairs }) => ({
      id,
      reference,
      remote: pairs[0]?.held ?? record?.remote ?? null,
    }))
    const listed = remote.list
      ? await remote.list({ entity, ids, orders, since })
      : entries.flat().flatMap(accepted)

    const named = listed.filter(({ order_id }) => order_id)
    const claims = await sync.ledger.byRemoteId(
      connection.id,
      entity,
      named.map(({ id }) => id),
    )
    const claimed = new Set(claims.map((record) => record.remote?.id))
    const unclaimed = Map.groupBy(
      named.filter(({ id }) => !claimed.has(id)),
      ({ order_id }) => order_id,
    )
    const byId = new Map(listed.map((held) => [held.id, held]))
    for (const [index, one] of paired.entries())
      pairUp(one, entity, entries[index], byId, unclaimed.get(one.order.id) ?? [])
  }
  return paired
}
