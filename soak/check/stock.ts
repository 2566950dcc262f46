import type { AxiosInstance } from "axios"
import { isDeepStrictEqual } from "node:util"
import { bySku, sum, type Books, type Quantities, type Sale } from "./books"
import type { Finding } from "./compare"
import { readAll, readReservations, type StoreOrder } from "./store-orders"

/** One SKU at one of the store's locations. */
export interface Level {
  location_id: string
  sku: string
  stocked: number
  reserved: number
  /** What its reservations add up to, whichever orders they are for. */
  reservations: number
}

interface ApiItem {
  sku: string
  location_levels: { location_id: string; stocked_quantity: number; reserved_quantity: number }[]
}

export async function readLevels(admin: AxiosInstance): Promise<Level[]> {
  const items = await readAll<ApiItem>(admin, "inventory-items", "sku,*location_levels")
  const reservations = await readReservations(admin)
  return items.flatMap(({ sku, location_levels }) =>
    location_levels.map(({ location_id, stocked_quantity, reserved_quantity }) => ({
      location_id,
      sku,
      stocked: stocked_quantity,
      reserved: reserved_quantity,
      reservations: sum(
        reservations
          .filter((one) => one.location_id === location_id && one.inventory_item.sku === sku)
          .map(({ quantity }) => quantity),
      ),
    })),
  )
}

export const stockOf = (sku: string): string => `the stock of ${sku}`

function unshipped({ canceled, quantities }: Sale, shipped: Quantities): Quantities {
  if (canceled) return {}
  return bySku(Object.entries(quantities).map(([sku, units]) => [sku, units - (shipped[sku] ?? 0)]))
}

/** Compares the levels and the orders of one location with the ERP that owns it. */
export function compareStock(levels: Level[], orders: StoreOrder[], books: Books): Finding[] {
  const wrong = (reference: string, detail: string): Finding => ({
    kind: "wrong",
    reference,
    detail,
  })
  const ofOrders = orders.flatMap(({ reference, sale, shipped, reserved, undisturbed }) => {
    const open = unshipped(sale, shipped)
    if (!undisturbed || isDeepStrictEqual(reserved, open)) return []
    return wrong(reference, `reserved ${JSON.stringify(reserved)}, not ${JSON.stringify(open)}`)
  })

  const reservedFor = new Map(orders.map(({ reference, reserved }) => [reference, reserved]))
  const ofLevels = levels.flatMap(({ sku, stocked, reserved, reservations }) => {
    // The store must not sell what the ERP keeps for an order, such as one that a restore took.
    const keptByErpAlone = [...books.accounts].map(([reference, account]) => {
      const { sales, shipped, unreleased } = account
      if (unreleased) return 0
      const open = sum(sales.map((sale) => unshipped(sale, shipped)[sku] ?? 0))
      return Math.max(0, open - (reservedFor.get(reference)?.[sku] ?? 0))
    })
    const sellable = books.on_hand[sku] - sum(keptByErpAlone)
    if (stocked !== sellable) return wrong(stockOf(sku), `stocked ${stocked}, not ${sellable}`)
    if (reserved === reservations) return []
    return wrong(stockOf(sku), `reserved ${reserved}, not ${reservations}`)
  })
  return [...ofOrders, ...ofLevels]
}
