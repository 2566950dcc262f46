import { chunksOf } from "../../connectors/pages"
import type { LedgerRecord } from "../../modules/sync/ledger"
import type { Session } from "../connections/session"
import { setLevels } from "./levels"
import { PAGE_SIZE } from "./refresh"
import { stockSourceOf } from "./requests"
import { goodsOf, hasUnknownSales, rivalsOf, sellersOf, type Stocked, stockedOf } from "./rivals"

// A sale lowers its rivals when the remote's stock is next read. While the remote is down, or its
// queue is paused, no reading comes, so the figures of the last one must do.

const productsOf = (records: LedgerRecord[]): Stocked[] =>
  records.map((record) => stockedOf(record)!)

/** These records, and those of all other items that take any of the same goods. */
async function withSameGoods(
  { sync, connection }: Session,
  records: LedgerRecord[],
): Promise<LedgerRecord[]> {
  return sync.ledger.takingGoods(connection.id, goodsOf(productsOf(records)), [])
}

async function lowerRivals(session: Session, unread: LedgerRecord[]): Promise<void> {
  const near = await withSameGoods(session, unread)
  if (!productsOf(near).some(({ recipe }) => recipe)) return
  // A kit's figure depends on the sales of all that take any of its components.
  const records = await withSameGoods(session, near)
  const all = await sellersOf(session, records)
  const skipped = new Set(
    records.flatMap(({ local_id, skipped_by }) => (skipped_by ? local_id : [])),
  )
  const survey = {
    matched: all.filter(({ item }) => !skipped.has(item.id)),
    sellers: all.filter(({ item }) => hasUnknownSales(item)),
  }
  const nearIds = new Set(near.map(({ local_id }) => local_id))
  const owned = await session.sync.stockOwners.locationsOf(session.connection.id)
  for (const { item, product } of survey.matched) {
    if (!nearIds.has(item.id) || !rivalsOf(product, survey.sellers).length) continue
    const stillOwned = Object.entries(product.levels ?? {}).filter(([key]) => owned.includes(key))
    const seller = { item, product: { ...product, levels: Object.fromEntries(stillOwned) } }
    // Old figures may lack what others have bought since, so they never raise a level.
    await setLevels(session, survey, seller, { mayRaise: false })
  }
}

/** Lowers the rivals of the items that still wait for a reading. It calls no remote. */
export async function lowerRivalsOfUnread(session: Session): Promise<void> {
  if (!stockSourceOf(session)) return
  const unread: LedgerRecord[] = await session.sync.ledger
    .records()
    .where({ connection_id: session.connection.id, entity: "inventory" })
    .whereIn("state", ["pending", "failed"])
    .whereNotNull("remote")
  for (const page of chunksOf(unread, PAGE_SIZE)) await lowerRivals(session, page)
}
