import type { StockSource } from "../../connectors/contract"
import { dispatch } from "../changes/detect"
import { OVERTAKEN, pullStock } from "./pull"
import type { Session } from "../connections/session"

const PAGE_SIZE = 100
const ITEMS = "select id, sku from inventory_item where deleted_at is null"

interface Item {
  id: string
  sku: string | null
}

/** Refreshes a page of all inventory items. Returns its last id, if more may follow. */
export async function refreshStockPage(
  session: Session,
  source: StockSource,
  after = "",
): Promise<string | undefined> {
  const items = await session.sync.db.query<Item>(
    `${ITEMS} and id > ? order by id limit ${PAGE_SIZE}`,
    [after],
  )
  await refresh(session, source, items)
  return items[PAGE_SIZE - 1]?.id
}

export async function refreshProducts(
  session: Session,
  source: StockSource,
  products: { product_id: string; sku: string | null }[],
): Promise<void> {
  const { sync, connection } = session
  const productIds = products.map(({ product_id }) => product_id)
  // By the ledger too, for an item whose SKU the remote spells in another way.
  const known = await sync.ledger.byRemoteId(connection.id, "inventory", productIds)
  const items = await sync.db.query<Item>(`${ITEMS} and (sku = any(?) or id = any(?))`, [
    products.flatMap(({ sku }) => sku ?? []),
    known.map(({ local_id }) => local_id),
  ])
  for (let start = 0; start < items.length; start += PAGE_SIZE) {
    await refresh(session, source, items.slice(start, start + PAGE_SIZE))
  }
}

/** One reading for many items. Only an item that moved meanwhile gets a job of its own. */
async function refresh(session: Session, source: StockSource, items: Item[]): Promise<void> {
  const { ledger } = session.sync
  const all = items.map(({ id, sku }) => ({
    connection_id: session.connection.id,
    entity: "inventory" as const,
    local_id: id,
    reference: sku,
  }))
  const records = await ledger.find(all)
  const drafts = all.filter((_, index) => !records[index]?.skipped_by)
  const outcomes = await pullStock(
    session,
    source,
    drafts.map(({ local_id }) => local_id),
  )

  await dispatch(
    session,
    drafts.filter(({ local_id }) => outcomes.get(local_id) === OVERTAKEN),
  )
  await ledger.note(
    drafts.flatMap((draft) => {
      const outcome = outcomes.get(draft.local_id)
      if (!outcome || outcome === OVERTAKEN) return []
      return [{ ...draft, seen: outcome.seen, remote: outcome.remote, skip_reason: outcome.skip }]
    }),
  )
}
