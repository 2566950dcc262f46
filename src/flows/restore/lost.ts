import type { CreatedRecord } from "../../connectors/created"
import type { ListedEntity } from "../../connectors/listing"
import { readOrderIdsByNumber } from "../../medusa/read/order-numbers"
import { readOrders } from "../../medusa/read/orders"
import type { StoreOrder } from "../../medusa/types"
import { skipOrderNumbers } from "../../medusa/write/order-numbers"
import type { Session } from "../connections/session"
import { identity } from "../records/identity"

/** What a remote got from this store, and the store does not have. */
export interface LostRecord extends CreatedRecord {
  /** The store's order that has its order's number now. */
  namesake?: StoreOrder
}

async function lostAmong(
  { sync, connection }: Session,
  entity: ListedEntity,
  page: CreatedRecord[],
): Promise<LostRecord[]> {
  const prefix = identity(entity, "").external_id
  const ours = page.filter(({ external_id }) => external_id.startsWith(prefix))
  const remoteIds = ours.map(({ id }) => id)
  const claims = await sync.ledger.byRemoteId(connection.id, entity, remoteIds)
  const claimed = new Set(claims.map(({ remote }) => remote?.id))
  const unclaimed = ours.filter(({ id }) => !claimed.has(id))
  if (!unclaimed.length) return []

  // What was waiting when the backup was made is in the store, though the ledger knows of no
  // counterpart. Its job finds that by the external id.
  const references = unclaimed.flatMap(({ reference }) => reference ?? [])
  const orders = await readOrders(sync.db, await readOrderIdsByNumber(sync.db, references))
  const waiting = await sync.ledger.find(
    unclaimed.map(({ external_id }) => ({
      connection_id: connection.id,
      entity,
      local_id: external_id.slice(prefix.length),
    })),
  )
  const inStore = new Set(
    orders
      .flatMap((order) => [order, ...order.movements])
      .map(({ id }) => identity(entity, id).external_id),
  )
  const byNumber = new Map(orders.map((order) => [order.reference, order]))
  return unclaimed
    .filter(({ external_id }, index) => !waiting[index] && !inStore.has(external_id))
    .map((record) => ({ ...record, namesake: byNumber.get(record.reference ?? "") }))
}

/** Only reads. Finds nothing in a remote that cannot be asked. */
export function findLost(
  session: Session,
  entity: ListedEntity,
  since: Date,
): Promise<LostRecord[]> {
  return session.redactor.guard(async () => {
    const pages: LostRecord[][] = []
    for await (const page of session.remote.created?.({ entity, since }) ?? [])
      pages.push(await lostAmong(session, entity, page))
    return pages.flat()
  })
}

/** Keeps new orders from getting numbers that the remote has for lost ones. */
export function retireNumbers({ sync }: Session, orders: LostRecord[]): Promise<void> {
  const references = orders.flatMap(({ reference }) => reference ?? [])
  return skipOrderNumbers(sync.db, references)
}
