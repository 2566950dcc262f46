import type { MedusaContainer } from "@medusajs/framework/types"
import { Modules } from "@medusajs/framework/utils"
import { isDeepStrictEqual } from "node:util"
import { syncService } from "../../modules/sync"
import { type OwnedItem, readItems, readOwnedItems, type StoreItem } from "../read/inventory"

export interface LevelChange {
  location_id: string
  stocked_quantity: number
}

/**
 * Sets an item's levels, and returns the item as it then is. It does nothing if the item is no
 * longer as it was `read`, which it checks under the lock that Medusa takes for a sale.
 */
export function setLevelsIfUnmoved(
  container: MedusaContainer,
  connection_id: string,
  read: OwnedItem,
  changes: LevelChange[],
  signal: AbortSignal,
): Promise<StoreItem | undefined> {
  const { db } = syncService(container)
  return container.resolve(Modules.LOCKING).execute([read.id], async () => {
    const [now] = await readOwnedItems(db, connection_id, [read.id])
    if (!isDeepStrictEqual(now, read)) return undefined
    signal.throwIfAborted()
    await container
      .resolve(Modules.INVENTORY)
      .updateInventoryLevels(changes.map((change) => ({ inventory_item_id: read.id, ...change })))
    return (await readItems(db, [read.id]))[0]
  })
}
