import { asValue } from "@medusajs/framework/awilix"
import type { BigNumberInput, InventoryLevelDTO, MedusaContainer } from "@medusajs/framework/types"
import { MathBN, Modules } from "@medusajs/framework/utils"
import { STOCK_TAKEN } from "../read/inventory"
import { StoreTransaction } from "./transaction"
import { commitUnlessRaced, lockLevels } from "./level-locks"

// A level cannot tell whether a fulfillment's stock was taken, since sales and pulls move it too.
// So our fulfillments have a mark in their metadata, which changes in one transaction with the levels.

/** Returns the goods only if the mark changed. */
const SET_MARK = `
  with marked as (
    update fulfillment set metadata = metadata || jsonb_build_object('${STOCK_TAKEN}', :taken::boolean)
    where id = :id and metadata -> '${STOCK_TAKEN}' = to_jsonb(not :taken::boolean)
    returning id, location_id
  )
  select fi.inventory_item_id, marked.location_id, fi.quantity::text
  from marked join fulfillment_item fi on fi.fulfillment_id = marked.id
  where fi.inventory_item_id is not null and fi.deleted_at is null`

interface Goods {
  inventory_item_id: string
  location_id: string
  quantity: string
}

/** Takes all of a fulfillment's stock or puts it back, unless that is done. The caller holds Medusa's lock. */
export function setStockTaken(
  container: MedusaContainer,
  id: string,
  taken: boolean,
): Promise<InventoryLevelDTO[]> {
  const inventory = container.resolve(Modules.INVENTORY)
  return StoreTransaction.run(container, async (store) => {
    const goods = await store.db.query<Goods>(SET_MARK, { id, taken })
    await lockLevels(
      store,
      goods.map(({ inventory_item_id }) => inventory_item_id),
    )
    const levels: InventoryLevelDTO[] = []
    for (const { inventory_item_id, location_id, quantity } of goods) {
      const adjustment = taken ? `-${quantity}` : quantity
      const level = await store.call(inventory, (_, context) =>
        inventory.adjustInventory(inventory_item_id, location_id, adjustment, context),
      )
      levels.push(level)
    }
    await (goods.length ? commitUnlessRaced(store) : store.commit())
    return levels
  })
}

/**
 * A container in which Medusa's workflow takes a fulfillment's stock, and after a failure puts it
 * back, through `setStockTaken`. The workflow itself is kept for its checks, its events and its hook.
 * It does both while the order does not count the fulfillment, so any other adjustment is a hook's.
 */
export function withMarkedStock(
  container: MedusaContainer,
  findUnregistered: () => Promise<{ id: string } | undefined>,
): MedusaContainer {
  const inventory = container.resolve(Modules.INVENTORY)
  async function adjustInventory(...args: [{ adjustment: BigNumberInput }[]]): Promise<unknown> {
    const fulfillment = await findUnregistered()
    if (!fulfillment) return Reflect.apply(inventory.adjustInventory, inventory, args)
    const isTaking = args[0].every(({ adjustment }) => MathBN.lte(adjustment, 0))
    return setStockTaken(container, fulfillment.id, isTaking)
  }
  const scope = container.createScope()
  const marking = Object.create(inventory, {
    adjustInventory: { value: adjustInventory, writable: true },
  })
  scope.register(Modules.INVENTORY, asValue(marking))
  return scope
}
