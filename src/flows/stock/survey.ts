import type { StockLevel, StockSource } from "../../connectors/contract"
import type { StoreValue } from "../../connectors/documents"
import { type OwnedItem, readOwnedItems } from "../../medusa/read/inventory"
import { problem } from "../common/problem"
import type { Session } from "../connections/session"
import { asStocked, goodsOf, readOtherSellers, type Seller, stockedOf } from "./rivals"
import { productOf, withSharers } from "./sharing"

/** The stock of some items, as the store had it and as the remote had it a moment later. */
export interface Survey {
  /** Those that were asked for, and those that share a product with one of them. */
  items: OwnedItem[]
  /** Those of them that the remote has a product for. */
  matched: Seller[]
  /** Any item that takes the same goods, and has sales that the remote does not know of. */
  sellers: Seller[]
  /** Remote ids by the store's, of the locations that take their stock from this connection. */
  owned: Map<string, string>
}

export async function surveyStock(
  session: Session,
  source: StockSource,
  ids: string[],
  learntGoods: string[] = [],
): Promise<Survey> {
  const { sync, connection, mapper } = session
  const items = await readOwnedItems(sync.db, connection.id, await withSharers(session, ids))
  const products = await Promise.all(items.map((item) => productOf(session, item)))
  const product_ids = [...new Set(products.filter((id): id is string => !!id))]
  const owned = await ownedLocations(session, items)
  const records = await sync.ledger.byRemoteId(connection.id, "inventory", product_ids)
  const knownGoods = goodsOf(records.flatMap((record) => stockedOf(record) ?? []))
  const goods = new Set([...product_ids, ...knownGoods, ...learntGoods])
  const others = await readOtherSellers(
    session,
    [...goods],
    items.map(({ id }) => id),
  )
  const locations = product_ids.length ? [...owned] : []
  const levels = new Map<string | null, Record<string, StockLevel>>()
  for (const [key, location_id] of locations)
    for (const level of await source.read({ location_id, product_ids }))
      levels.set(level.product_id, { ...levels.get(level.product_id), [key]: level })
  const levelsOf = (product: string | null): Record<string, StockLevel> => levels.get(product) ?? {}

  // A product that staff have retired has no stock, but its successor may have.
  const soldOut = items.filter(
    (_, index) => !Object.values(levelsOf(products[index])).some(({ available }) => available > 0),
  )
  if (
    locations.length &&
    (await mapper.haveProductsChanged(soldOut.flatMap(({ sku }) => sku ?? [])))
  )
    return surveyStock(session, source, ids)

  const matched = items.flatMap((item, index) => {
    const id = products[index]
    return id ? { item, product: asStocked(item, id, levelsOf(id)) } : []
  })
  // A kit's rivals must be read before the remote too, and only now are its components known.
  const newGoods = goodsOf(matched.map(({ product }) => product)).filter((id) => !goods.has(id))
  if (newGoods.length) return surveyStock(session, source, ids, [...goods, ...newGoods])
  const sellers = [...matched.filter(({ product }) => product.has_unknown_sales), ...others]
  return { items, matched, sellers, owned }
}

async function ownedLocations(
  { sync, connection, mapper }: Session,
  items: OwnedItem[],
): Promise<Map<string, string>> {
  const locations = new Map<string, StoreValue>(
    items.flatMap(({ levels }) => levels.map(({ location }) => [location.key, location])),
  )
  const owned = new Map<string, string>()
  for (const [key, location] of locations) {
    const remoteId = await mapper.mappedIfAny("location", location)
    if (!remoteId || !(await sync.stockOwners.claim(connection.id, key))) continue
    if ([...owned.values()].includes(remoteId)) {
      throw problem(
        `"${location.label}" shares its location in ${connection.name} with another, so its stock would be sold twice`,
        {
          code: "locations_share_one",
          cause: "two locations are mapped to one",
          remedy: `Map each of the store's locations to a different one in ${connection.name}.`,
          fix: { type: "map", kind: "location", ...location },
        },
      )
    }
    owned.set(key, remoteId)
  }
  return owned
}
