import { readStockNeeds, type UnfulfilledLine } from "../../../medusa/read/import/orders"
import { recordShipment } from "../../../medusa/write/import/shipments"
import type { LocatedNeed, StockMoves } from "../../../medusa/write/stock-moves"
import type { StoreTransaction } from "../../../medusa/write/transaction"
import { problem } from "../../common/problem"
import type { Applied } from "../imported"
import type { Plan } from "../plan"
import { changesStatus, removedLines } from "./order"

function requireLocation({ placement }: Plan): string {
  if (placement.location_id) return placement.location_id
  throw problem("The order's goods need a stock location, and the store has none", {
    cause: "the store has no stock location",
    remedy: "Add one under Settings, Locations & Shipping, then retry.",
  })
}

export async function shipIfCompleted(
  store: StoreTransaction,
  order_id: string,
  plan: Plan,
  lines: UnfulfilledLine[],
): Promise<void> {
  if (!plan.ships || !lines.length) return
  const at = new Date(plan.order.completed_at ?? plan.order.updated_at)
  await recordShipment(store, order_id, { lines, location_id: requireLocation(plan), at })
}

/** An open order reserves its goods, a closed one releases them, and one that ships takes them. */
export async function planStockMoves(
  { db }: StoreTransaction,
  plan: Plan,
  applied: Applied,
  lines: UnfulfilledLine[],
): Promise<StockMoves> {
  const { known, status, ships, affects_stock, added, placement } = plan
  const needsOf = async (some: UnfulfilledLine[]): Promise<LocatedNeed[]> =>
    (await readStockNeeds(db, some, placement.location_id)).map((need) => ({
      ...need,
      location_id: need.location_id ?? requireLocation(plan),
    }))
  const before = known?.status
  const isOpen = (changesStatus(plan) ? status : (before ?? "pending")) === "pending"
  const becomesOpen = isOpen && before !== "pending"
  const addedIds = new Set(added.map(({ key }) => applied.lines[key].id))
  const releasesAll = status && (!isOpen || becomesOpen)
  return {
    release: [...removedLines(plan), ...(releasesAll ? lines : [])].map(({ id }) => id),
    reserve: await needsOf(isOpen ? lines.filter(({ id }) => becomesOpen || addedIds.has(id)) : []),
    take: await needsOf(ships && affects_stock ? lines : []),
  }
}
