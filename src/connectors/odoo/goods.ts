import { anyOf, fields, type OdooApi } from "./api"
import { sumOf } from "./currency"

// What an order's stock moves say of its goods. A line's own delivered quantity will not do: it is
// lowered by returns, and knows nothing of what the warehouse has given up on.

export interface Product {
  id: number
  name: string
  default_code: string | false
}

export const PRODUCT_FIELDS = fields("name", "default_code")

export interface StockMove {
  id: number
  state: string
  product_id: Product
  product_uom_qty: number
  quantity: number
  sale_line_id: { id: number; order_id: number; product_id: number } | false
  picking_id:
    | {
        id: number
        name: string
        sale_id: number | false
        date_done: string | false
        picking_type_id: { warehouse_id: number | false }
      }
    | false
  location_usage: string
  location_dest_id: { usage: string; warehouse_id: number | false }
  location_final_id: { usage: string } | false
  origin_returned_move_id: number | false
  move_dest_ids: number[]
  /** On a return: Odoo counts the goods as not delivered. */
  to_refund: boolean
}

const MOVE_FIELDS = fields(
  "state",
  "product_uom_qty",
  "quantity",
  "location_usage",
  "origin_returned_move_id",
  "move_dest_ids",
  "to_refund",
  {
    product_id: PRODUCT_FIELDS,
    sale_line_id: fields("order_id", "product_id"),
    picking_id: fields("name", "sale_id", "date_done", { picking_type_id: fields("warehouse_id") }),
    location_dest_id: fields("usage", "warehouse_id"),
    location_final_id: fields("usage"),
  },
)

export function readMoves(api: OdooApi, order_ids: number[]): Promise<StockMove[]> {
  const domain = anyOf(
    [["sale_line_id.order_id", "in", order_ids]],
    [["picking_id.sale_id", "in", order_ids]],
  )
  return api.search<StockMove>("stock.move", domain, MOVE_FIELDS, { order: "id" })
}

export function orderOf({ sale_line_id, picking_id }: StockMove): number | false {
  return sale_line_id ? sale_line_id.order_id : picking_id && picking_id.sale_id
}

/** A kit's components name the kit's line, but their quantities are not the kit's. */
export function lineOf({ sale_line_id: line, product_id }: StockMove): number | undefined {
  return line && line.product_id === product_id.id ? line.id : undefined
}

export const isOpen = ({ state }: { state: string }): boolean =>
  state !== "done" && state !== "cancel"
export const isReturn = (move: StockMove): boolean => move.location_usage === "customer"
const leaves = (move: StockMove): boolean => move.location_dest_id.usage === "customer"

/** Staff put it on the delivery alone. Odoo adds a line to the order only once it has shipped. */
export function isUnordered(move: StockMove): boolean {
  return (
    !move.sale_line_id && isOpen(move) && leaves(move) && move.product_uom_qty + move.quantity > 0
  )
}

/** `quantity` is what has shipped and what is still to ship. What is sent again after a return counts once. */
export function progressOf(moves: StockMove[]): { shipped: number; quantity: number } {
  const first = moves.filter((move) => !move.origin_returned_move_id)
  const shipped = sumOf(first, (move) =>
    move.state === "done" && leaves(move) ? move.quantity : 0,
  )
  const waiting = sumOf(first.filter(isOpen), (move) => {
    // Where Odoo cannot take goods off a delivery, it expects them back.
    if (isReturn(move)) return -move.product_uom_qty
    // In a warehouse with several steps, the next step's move may not exist yet.
    const isLastSoFar =
      move.location_final_id &&
      move.location_final_id.usage === "customer" &&
      !move.move_dest_ids.length
    return leaves(move) || isLastSoFar ? move.product_uom_qty || move.quantity : 0
  })
  return { shipped, quantity: shipped + Math.max(0, waiting) }
}

/** The returned units, received or expected, that Odoo would ship again if the line's quantity were written. */
export function returnedOf(moves: StockMove[]): number {
  const counted = moves.filter(
    (move) => move.origin_returned_move_id && move.to_refund && move.state !== "cancel",
  )
  return sumOf(
    counted,
    (move) =>
      (move.state === "done" ? move.quantity : move.product_uom_qty) *
      (Number(isReturn(move)) - Number(leaves(move))),
  )
}
