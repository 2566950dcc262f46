import type { Holdings, HoldingsSource } from "../../holdings"
import type { OdooApi } from "../api"
import { orderOf, readMoves } from "../goods"
import { shippingProducts } from "../products"
import { billsOf, heldBills, readBills } from "./bills"
import { readCash } from "./cash"
import { heldCash } from "./cash-shares"
import { changedOrders } from "./changed"
import { heldOrder, readOrders } from "./order"
import { heldReturns } from "./returns"

export function holdings(api: OdooApi): HoldingsSource {
  return {
    changed: ({ since }) => changedOrders(api, since),

    async read(records) {
      const ids = records.map(({ id }) => Number(id))
      const orders = ids.length ? await readOrders(api, ids, await shippingProducts(api)) : []
      if (!orders.length) return []
      const [moves, allBills] = await Promise.all([readMoves(api, ids), readBills(api, orders)])
      const billed = orders.map((order) => ({ order, bills: billsOf(order, allBills) }))
      const cash = await readCash(api, billed)
      const movesByOrder = Map.groupBy(moves, orderOf)
      return billed.map(({ order, bills }): Holdings => {
        const own = movesByOrder.get(order.id) ?? []
        return {
          order: heldOrder(api, order, own),
          ...heldBills(api, order, bills),
          ...heldCash({ order, bills }, cash),
          returns: heldReturns(api, own),
        }
      })
    },
  }
}
