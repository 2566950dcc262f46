import type { Remote, StockSource } from "../../connectors/contract"
import { readItems, type StoreItem } from "../../medusa/read/inventory"
import type { RecordRequest, Side } from "../../modules/sync/ledger"
import type { SyncNowBody } from "../../types/sync"
import { digest } from "../common/digest"
import type { Session } from "../connections/session"
import { dispatch, onlyChanged } from "../records/dispatch"
import type { DetectOptions } from "../records/entity"
import { loaders } from "../records/loaders"
import { isOn } from "../records/registry"
import { notInStore } from "../records/sync-now"

/** Stock has one owner: either the remote's levels are read, or the store's are sent. */
export function stockOwnerWith({ stock }: Remote): Side {
  return stock && "read" in stock ? "remote" : "store"
}

/** The remote's stock, if the store takes its levels from there. */
export function stockSourceOf(session: Session): StockSource | undefined {
  const { stock } = session.remote
  return isOn(session, "inventory") && stock && "read" in stock ? stock : undefined
}

export const itemDigest = ({ sku, levels }: StoreItem): string => digest([sku, levels])

export function itemRequest({ connection, remote }: Session, item: StoreItem): RecordRequest {
  return {
    connection_id: connection.id,
    entity: "inventory",
    origin: stockOwnerWith(remote),
    local_id: item.id,
    reference: item.sku,
    seen: itemDigest(item),
  }
}

export async function detectItems(
  session: Session,
  ids: string[],
  options?: DetectOptions,
): Promise<number> {
  if (!isOn(session, "inventory")) return 0
  const items = await readItems(session.sync.db, ids)
  const requests = items.map((item) => itemRequest(session, item))
  const records = await session.sync.ledger.find(requests)
  const stocked = requests.filter((_, index) => items[index].levels.length || records[index])
  return dispatch(session, onlyChanged(stocked, records), options)
}

export async function requestItemNow(
  session: Session,
  asked: SyncNowBody,
): Promise<RecordRequest[] | string> {
  const item = await loaders(session.sync).item.load(asked.local_id)
  if (!item) throw notInStore(asked)
  if (!isOn(session, "inventory")) return `inventory sync is off for ${session.connection.name}`
  return [itemRequest(session, item)]
}
