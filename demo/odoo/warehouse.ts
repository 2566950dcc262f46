import type { ErpStaff } from "../../integration-tests/erp/staff"
import { skuOf, type Domain, type OdooStaff, type Reference } from "./staff"

interface Move {
  id: number
  picking_id: Reference
  product_id: Reference
  product_uom_qty: number
  quantity: number
}

export function warehouse(staff: OdooStaff): Pick<ErpStaff, "receiveReturn" | "shipShort"> {
  /** The order's first delivery in such a state that has these goods, with the units from each move. */
  const deliveryWith = async (
    order: { id: string },
    state: Domain[0],
    quantities: Record<string, number>,
  ): Promise<{ id: number; moves: Move[] }> => {
    const all = await staff.find<Move>(
      "stock.move",
      [
        ["picking_id.sale_id", "=", Number(order.id)],
        ["location_dest_usage", "=", "customer"],
        state,
      ],
      ...["picking_id", "product_id", "product_uom_qty", "quantity"],
    )
    for (const [id, held] of Map.groupBy(all, ({ picking_id }) => picking_id[0])) {
      const left = { ...quantities }
      const moves = held.map((move) => {
        const sku = skuOf(move.product_id)
        const quantity = Math.min(left[sku] ?? 0, move.product_uom_qty || move.quantity)
        left[sku] = (left[sku] ?? 0) - quantity
        return { ...move, quantity }
      })
      if (!Object.values(left).some(Boolean)) return { id, moves }
    }
    throw new Error(`No delivery of order ${order.id} has such goods`)
  }
  const validate = (id: number): Promise<true | { res_model?: string; context: object }> =>
    staff.call("stock.picking", "button_validate", { ids: [id], context: { skip_sms: true } })

  return {
    async receiveReturn(order, quantities) {
      const delivery = await deliveryWith(order, ["state", "=", "done"], quantities)
      const product_return_moves = delivery.moves
        .filter(({ quantity }) => quantity)
        .map(({ id, product_id, quantity }) => [
          0,
          0,
          { move_id: id, product_id: product_id[0], quantity },
        ])
      const values = { picking_id: delivery.id, product_return_moves }
      const { res_id } = await staff.runWizard(
        "stock.return.picking",
        "action_create_returns",
        values,
      )
      await validate(res_id)
      return staff.made("stock.picking", res_id)
    },

    async shipShort(order, quantities) {
      const { id, moves } = await deliveryWith(
        order,
        ["state", "not in", ["done", "cancel"]],
        quantities,
      )
      const move_ids = moves.map((move) => [
        1,
        move.id,
        { quantity: move.quantity, picked: move.quantity > 0 },
      ])
      // Without a tracking number, validating would buy a label from Odoo's carrier.
      await staff.write("stock.picking", id, { move_ids, carrier_tracking_ref: `SHORT${id}` })
      const question = await validate(id)
      if (question !== true && question.res_model === "stock.backorder.confirmation")
        await staff.runWizard(question.res_model, "process_cancel_backorder", {}, question.context)
    },
  }
}
