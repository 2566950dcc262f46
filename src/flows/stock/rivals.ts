import type { RemoteRecord, StockLevel } from "../../connectors/contract"
import { tidy, wholeKits } from "../../connectors/kits"
import {
  type ItemSku,
  type OwnedItem,
  readOwnedItems,
  unknownSales,
} from "../../medusa/read/inventory"
import type { LedgerRecord } from "../../modules/sync/ledger"
import type { Session } from "../connections/session"

// The store may sell as a plain product what is a kit in the remote, beside the kit's components or
// other kits of them. Such products are rivals for the same goods. So until the remote knows of a
// sale of one, the store must take those goods off the others itself.

/** What one unit takes from the remote's stock, by product id. */
export type Recipe = Record<string, number>

/** An inventory item's counterpart, as the ledger keeps it. */
export interface Stocked extends RemoteRecord {
  /** Only a kit has one. */
  recipe?: Recipe
  /** The remote's figures when it was last read, by the store's location id. */
  levels?: Record<string, StockLevel>
  /** When it was last read, the store had sold some that the remote did not know of. */
  has_unknown_sales?: true
}

export interface Seller {
  item: OwnedItem
  product: Stocked
}

/** An item's counterpart before and after its levels were set. */
export interface Reading {
  item_id: string
  before?: Stocked
  after?: Stocked
}

const recipeOf = ({ id, recipe }: Stocked): Recipe => recipe ?? { [id]: 1 }

export const goodsOf = (products: Stocked[]): string[] => [
  ...new Set(products.flatMap((product) => Object.keys(recipeOf(product)))),
]

export const hasUnknownSales = (item: OwnedItem): boolean =>
  item.levels.some(({ location }) => unknownSales(item, location.key) > 0)

export function asStocked(
  item: OwnedItem,
  id: string,
  levels: Record<string, StockLevel>,
): Stocked {
  const components = Object.values(levels).at(0)?.components
  const recipe = components?.map(({ product_id, quantity }) => [product_id, quantity])
  return {
    id,
    levels,
    ...(recipe && { recipe: Object.fromEntries(recipe) }),
    ...(hasUnknownSales(item) && { has_unknown_sales: true }),
  }
}

export const stockedOf = (record?: LedgerRecord): Stocked | undefined => record?.remote ?? undefined

/** The records' items as the store has them now, each with its counterpart as it was last read. */
export async function sellersOf(
  { sync, connection }: Session,
  records: LedgerRecord[],
): Promise<Seller[]> {
  if (!records.length) return []
  const products = new Map(records.map((record) => [record.local_id, stockedOf(record)!]))
  const items = await readOwnedItems(sync.db, connection.id, [...products.keys()])
  return items.map((item) => ({ item, product: products.get(item.id)! }))
}

/** The items, other than `except`, that take any of these goods and were last seen with unknown sales. */
export async function readOtherSellers(
  session: Session,
  goods: string[],
  except: string[],
): Promise<Seller[]> {
  const records = await session.sync.ledger
    .takingGoods(session.connection.id, goods, except)
    .whereRaw("remote -> 'has_unknown_sales' is not null")
  return sellersOf(session, records)
}

/** Those of `sellers` that stand for another product, and take any of this one's goods. */
export function rivalsOf(own: Stocked, sellers: Seller[]): Seller[] {
  const goods = goodsOf([own])
  return sellers.filter(
    ({ product }) => product.id !== own.id && goods.some((id) => id in recipeOf(product)),
  )
}

/** The remote's figure, less what its rivals have sold without its knowing. */
export function leftByRivals(level: StockLevel, location_id: string, rivals: Seller[]): number {
  const left = ({ product_id, available }: StockLevel): number =>
    rivals.reduce(
      (rest, { item, product }) =>
        rest - unknownSales(item, location_id) * (recipeOf(product)[product_id] ?? 0),
      available,
    )
  return level.components
    ? wholeKits(level.components.map((one) => left(one) / one.quantity))
    : tidy(left(level))
}

/** The other items, whose figures these readings have outdated. */
export async function findOutdatedRivals(
  { sync, connection }: Session,
  readings: Reading[],
): Promise<ItemSku[]> {
  const sold = readings
    .flatMap(({ before, after }) => [before ?? [], after ?? []].flat())
    .filter(({ has_unknown_sales }) => has_unknown_sales)
  if (!sold.length) return []
  const read = readings.map(({ item_id }) => item_id)
  const records = await sync.ledger.takingGoods(connection.id, goodsOf(sold), read)
  const isRival = ({ id }: Stocked): boolean => sold.some((one) => one.id !== id)
  return records
    .filter((record) => isRival(stockedOf(record)!))
    .map(({ local_id, reference }) => ({ id: local_id, sku: reference }))
}
