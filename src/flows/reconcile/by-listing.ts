import { addDays } from "../../connectors/dates"
import type { ListedEntity, ListedRecord } from "../../connectors/listing"
import { isLinked } from "../../modules/sync/ledger"
import type { Session } from "../connections/session"
import type { Priced } from "../records/verify"
import type { Entry } from "./entries"
import { type Held, isSameAmount, type Pair, type PairedOrder, takeSubstitutes } from "./pair"

// Pairs records through the remote's `list`, which knows them by their id or by the order that they name.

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

/** A day before the first order, since the remote may be in another time zone. */
export function earliestDay(paired: PairedOrder[]): string {
  const [earliest] = paired.map(({ order }) => order.created_at).sort()
  return addDays(earliest.slice(0, 10), -1)
}

/** The ledger says which record is an entry's. One that it knows nothing of is found by its order. */
function pairUp(
  paired: PairedOrder,
  entity: ListedEntity,
  entries: Entry[],
  byId: Map<string, Held>,
  named: Held[],
): void {
  const { currency_code } = paired.order
  const spare = new Set(named.filter(({ state }) => state !== "canceled"))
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
  takeSubstitutes(pairs, spare, currency_code)
  paired.pairs.push(...pairs)
  for (const held of spare) if (held.state === "booked") paired.extras.push({ entity, held })
}

export async function pairByListing(
  { remote, sync, connection }: Session,
  paired: PairedOrder[],
  entity: ListedEntity,
  entriesOf: (one: PairedOrder) => Entry[],
): Promise<void> {
  const entries = paired.map((one) => entriesOf(one).filter((entry) => entry.entity === entity))
  const ids = entries.flat().flatMap(({ record }) => record?.remote?.id ?? [])
  const orders = paired.map(({ order: { id, reference }, record, pairs }) => ({
    id,
    reference,
    remote: pairs[0]?.held ?? record?.remote ?? null,
  }))
  const listed = remote.list
    ? await remote.list({ entity, ids, orders, since: earliestDay(paired) })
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
