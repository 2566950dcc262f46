import type { MedusaContainer } from "@medusajs/framework/types"
import { Modules } from "@medusajs/framework/utils"
import { isDeepStrictEqual } from "node:util"
import { type OwnedItem, readItems, readOwnedItems, type StoreItem } from "../read/inventory"
import { StoreTransaction } from "./transaction"
import { lockLevels } from "./level-locks"

export interface LevelChange {
  location_id: string
  stocked_quantity: number
}

/**
 * Sets an item's levels, unless the item is no longer as it was `read`. Returns the item as we left
 * it, read before the commit: if another process then overwrites a level with an old figure, the
 * item differs from what the ledger saw, and is pulled again.
 */
export function setLevelsIfUnmoved(
  container: MedusaContainer,
  connection_id: string,
  read: OwnedItem,
  changes: LevelChange[],
  signal: AbortSignal,
): Promise<StoreItem | undefined> {
  const inventory = container.resolve(Modules.INVENTORY)
  const updates = changes.map((change) => ({ inventory_item_id: read.id, ...change }))
  return container.resolve(Modules.LOCKING).execute([read.id], () =>
    StoreTransaction.run(container, async (store) => {
      await lockLevels(store, [read.id])
      const [now] = await readOwnedItems(store.db, connection_id, [read.id])
      if (!isDeepStrictEqual(now, read)) return undefined
      signal.throwIfAborted()
      await store.call(inventory, (_, context) => inventory.updateInventoryLevels(updates, context))
      const [after] = await readItems(store.db, [read.id])
      await store.commit()
      return after
    }),
  )
}
