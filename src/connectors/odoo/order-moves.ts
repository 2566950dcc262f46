import { DAY_MS } from "../dates"
import { refusal } from "../refusal"
import { fields, odooTime, type Domain, type OdooApi } from "./api"
import type { SalesOrder } from "./sales-order"

const openMovesOf = (order: SalesOrder): Domain => [
  ["sale_line_id.order_id", "=", order.id],
  ["state", "not in", ["done", "cancel"]],
]

/**
 * Puts back the date that confirming set to now. The moves' deadlines must follow it: Odoo works
 * out a deadline for each later change of quantity, and only changes a move that has the same one.
 */
export async function restoreDate(api: OdooApi, order: SalesOrder, instant: string): Promise<void> {
  await api.write("sale.order", [order.id], { date_order: odooTime(instant) })
  const moves = await api.search<{ sale_line_id: { customer_lead: number } }>(
    "stock.move",
    [...openMovesOf(order), ["sale_line_id.order_id.commitment_date", "=", false]],
    fields({ sale_line_id: fields("customer_lead") }),
  )
  for (const [days, same] of Map.groupBy(moves, (move) => move.sale_line_id.customer_lead)) {
    const date_deadline = odooTime(new Date(Date.parse(instant) + days * DAY_MS))
    await api.write(
      "stock.move",
      same.map(({ id }) => id),
      { date_deadline },
    )
  }
}

/** Where Odoo cannot take goods off a delivery, it leaves them on and expects them back. */
export async function assertDeliveryFollowed(api: OdooApi, order: SalesOrder): Promise<void> {
  const unasked: Domain = [
    ["location_id.usage", "=", "customer"],
    ["origin_returned_move_id", "=", false],
  ]
  const returns = await api.search(
    "stock.move",
    [...openMovesOf(order), ...unasked],
    {},
    { limit: 1 },
  )
  if (!returns.length) return
  throw refusal(
    order.name,
    "Odoo left the goods that an edit removed on the delivery",
    "Lower the delivery's quantities in Odoo and cancel the return that it made, then retry.",
  )
}
