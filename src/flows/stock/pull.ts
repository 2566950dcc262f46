import { Modules } from "@medusajs/framework/utils"
import type { StockSource } from "../../connectors/contract"
import type { StoreValue } from "../../connectors/documents"
import { itemDraft } from "../changes/detect"
import { digest } from "../common/digest"
import { identity } from "../orders/document"
import { enqueueRecords } from "../records/jobs"
import { loaders } from "../records/loaders"
import { send } from "../records/send"
import type { Session } from "../connections/session"
import { type OwnedItem, readItems, readOwnedItems } from "../../medusa/read/inventory"
import { problem } from "../common/problem"
import { requireCapability, GONE, type Outcome, type Attempt, Waiting } from "../records/attempt"

/** The item moved in the store while the remote was being read. */
export const OVERTAKEN = "overtaken"
const SECONDS_TO_CALM = 2

export async function syncInventory(attempt: Attempt): Promise<Outcome> {
  const { record, sync, container } = attempt
  const stock = requireCapability(attempt, attempt.remote.stock)
  if ("save" in stock) {
    const item = await loaders(sync).item.load(record.local_id)
    if (!item) return GONE
    await send(attempt, { ...identity("inventory", item.id), ...item }, stock)
    return { seen: itemDraft(attempt, item).seen }
  }

  const outcome = (await pullStock(attempt, stock, [record.local_id])).get(record.local_id)
  if (!outcome) return GONE
  if (outcome === OVERTAKEN) {
    await enqueueRecords(container, [record], {
      run_at: new Date(Date.now() + SECONDS_TO_CALM * 1000),
    })
    throw new Waiting([])
  }
  if (!outcome.skip)
    await sync.ledger.advance(record, { remote: outcome.remote, synced_at: new Date() })
  return outcome
}

export type Pulled = (Outcome & { remote?: { id: string } }) | typeof OVERTAKEN

/**
 * Sets the items' levels from the remote's. The store is read before the remote and again under
 * Medusa's lock on the item, and a reading that a sale or a fulfillment overtook is dropped.
 */
export async function pullStock(
  session: Session,
  source: StockSource,
  ids: string[],
): Promise<Map<string, Pulled>> {
  const { sync, connection, mapper } = session
  const items = await readOwnedItems(sync.db, connection.id, ids)
  const products = await Promise.all(
    items.map(({ sku }) => sku && mapper.mappedIfAny("sku", { key: sku, label: sku })),
  )
  const product_ids = [...new Set(products.filter((id): id is string => !!id))]
  const owned = await ownedLocations(session, items)
  const readings = new Map<string, Map<string, number>>()
  for (const [key, location_id] of product_ids.length ? owned : []) {
    const levels = await source.read({ location_id, product_ids })
    readings.set(key, new Map(levels.map(({ product_id, available }) => [product_id, available])))
  }

  const outcomes = new Map<string, Pulled>()
  for (const [index, item] of items.entries()) {
    const product = products[index]
    const targets = item.levels.flatMap(({ location: { key }, stocked }) => {
      const available = product ? readings.get(key)?.get(product) : undefined
      if (available === undefined) return []
      return [
        { location_id: key, stocked, wanted: Math.max(0, available + (item.offsets[key] ?? 0)) },
      ]
    })
    if (product && targets.length) {
      outcomes.set(
        item.id,
        await apply(
          session,
          item,
          product,
          targets.filter(({ stocked, wanted }) => stocked !== wanted),
        ),
      )
    } else {
      const skip = item.levels.some(({ location }) => owned.has(location.key))
        ? `${connection.name} keeps no stock of SKU "${item.sku ?? ""}", so its level was left as it is`
        : `None of its locations takes its stock from ${connection.name}`
      outcomes.set(item.id, { seen: itemDraft(session, item).seen, skip })
    }
  }
  return outcomes
}

async function apply(
  session: Session,
  item: OwnedItem,
  product: string,
  changes: { location_id: string; wanted: number }[],
): Promise<Pulled> {
  const { container, sync, connection, signal } = session
  const remote = { id: product }
  if (!changes.length) return { remote, seen: itemDraft(session, item).seen }
  return container.resolve(Modules.LOCKING).execute([item.id], async () => {
    const [now] = await readOwnedItems(sync.db, connection.id, [item.id])
    if (digest(now) !== digest(item)) return OVERTAKEN
    signal.throwIfAborted()
    await container.resolve(Modules.INVENTORY).updateInventoryLevels(
      changes.map(({ location_id, wanted }) => ({
        inventory_item_id: item.id,
        location_id,
        stocked_quantity: wanted,
      })),
    )
    return { remote, seen: itemDraft(session, (await readItems(sync.db, [item.id]))[0]).seen }
  })
}

/** Remote ids by the store's, of the items' locations that take their stock from this connection. */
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
    if (!remoteId || !(await sync.claimLocation(connection.id, key))) continue
    if ([...owned.values()].includes(remoteId)) {
      throw problem(
        `"${location.label}" shares its location in ${connection.name} with another, so its stock would be sold twice`,
        {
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
