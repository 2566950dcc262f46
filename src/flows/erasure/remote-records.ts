import { webUrl } from "../../connectors/text"
import type { StoreOrder } from "../../medusa/types"
import type { Entity, LedgerRecord } from "../../modules/sync/ledger"
import { mayHaveArrived } from "../../modules/sync/ledger"
import type { Sql } from "../../modules/sync/types"
import type { PlaceToCheck, RemoteToErase } from "../../types/operations"
import { entityNamed } from "../records/registry"

type Held = Pick<LedgerRecord, "connection_id" | "entity" | "local_id" | "remote">

/** One record stands for all the shipments that the remote made of an order, and describes only the last. */
function heldFor(record: LedgerRecord): Held[] {
  if (!entityNamed(record.entity).isPersonal) return []
  const earlier = Object.keys(record.notes.shipments ?? {})
    .filter((id) => id !== record.remote?.id)
    .map((id) => ({ ...record, remote: { id } }))
  return mayHaveArrived(record) ? [...earlier, record] : earlier
}

/** What the store's orders themselves say of remotes. It outlives a removed connection's ledger. */
async function tracesIn(db: Sql, orders: StoreOrder[]): Promise<Held[]> {
  const imported = await db.query<Held>(
    `select connection_id, 'import' as entity, source_id as local_id, json_build_object('id', source_id) as remote
    from queue_hub_imported_order where order_id = any(?) order by order_id`,
    [orders.map(({ id }) => id)],
  )
  const shipped = orders.flatMap(({ id, fulfillments }) =>
    fulfillments.flatMap(({ origin }): Held[] => {
      if (!origin) return []
      const { connection_id, remote_id } = origin
      return [
        { connection_id, entity: "remote_shipments", local_id: id, remote: { id: remote_id } },
      ]
    }),
  )
  return [...imported, ...shipped]
}

/** A shipment that the store made is also among those that the remote lists. */
const kindOf = (entity: Entity): Entity => (entity === "remote_shipments" ? "fulfillment" : entity)

/** Each record of the person that a remote is known to hold, once. */
export async function listRemoteRecords(
  db: Sql,
  known: { records: LedgerRecord[]; orders: StoreOrder[]; places: PlaceToCheck[] },
): Promise<RemoteToErase[]> {
  const names = new Map(known.places.map((place) => [place.connection_id, place.connection_name]))
  const held = [...known.records.flatMap(heldFor), ...(await tracesIn(db, known.orders))]
  const alike = Map.groupBy(held, ({ connection_id, entity, local_id, remote }) =>
    [connection_id, kindOf(entity), remote?.id ?? local_id].join(),
  )
  return [...alike.values()]
    .map((same) => same.find(({ entity }) => entity === "fulfillment") ?? same[0])
    .map(({ connection_id, entity, local_id, remote }) => ({
      connection_id,
      connection_name: names.get(connection_id) ?? connection_id,
      entity,
      local_id,
      remote_id: remote?.id ?? null,
      number: remote?.number ?? null,
      url: webUrl(remote?.url),
    }))
}
