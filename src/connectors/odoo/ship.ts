import { JobError } from "../../modules/queue/job-error"
import type { OfRemoteOrder, RemoteRecord, Write } from "../contract"
import type { ShipmentDocument } from "../documents"
import { refusal } from "../refusal"
import { fields, type Domain, type OdooApi } from "./api"
import { ANY_MARK, TO_CUSTOMER } from "./deliveries"
import { isOpen } from "./goods"
import { pairLines, readOrder } from "./sales-order"

interface Picking {
  id: number
  name: string
  state: string
  note: string | false
  carrier_tracking_ref: string | false
  picking_type_id: { warehouse_id: number | false }
  move_ids: { id: number; state: string; sale_line_id: number | false; product_uom_qty: number }[]
}

const PICKING_FIELDS = fields("name", "state", "note", "carrier_tracking_ref", {
  picking_type_id: fields("warehouse_id"),
  move_ids: fields("state", "sale_line_id", "product_uom_qty"),
})

/**
 * Validates the order's open delivery for what the store has fulfilled. Odoo made that delivery,
 * so it has no external id: a mark in its note, written with the quantities, tells a repeat which
 * one it was. A backorder inherits the note, so it is the first with the mark that counts.
 */
export async function ship(
  api: OdooApi,
  { document, remote, order }: Write<ShipmentDocument> & OfRemoteOrder,
): Promise<RemoteRecord> {
  const mark = `<p>Shipped by the store as ${document.external_id}.</p>`
  const domain: Domain = [...TO_CUSTOMER, ["sale_id", "=", Number(order.id)]]
  const readPickings = (): Promise<Picking[]> =>
    api.search<Picking>("stock.picking", domain, PICKING_FIELDS, { order: "id" })
  const isShipped = ({ id, state, note }: Picking): boolean =>
    state === "done" && (String(id) === remote?.id || String(note).includes(mark))

  const pickings = await readPickings()
  let shipped = pickings.find(isShipped)
  if (!shipped) {
    const quantities = await goodsByLine(api, document, order)
    if (!quantities.size) return { id: `services-${document.external_id}` }
    const picking = await pickingFor(api, pickings, quantities, document)
    await api.write("stock.picking", [picking.id], {
      note: (picking.note || "").replace(ANY_MARK, "") + mark,
      // Without a tracking number, validating would buy a label from Odoo's carrier.
      carrier_tracking_ref: document.external_id,
      move_ids: picking.move_ids.filter(isOpen).map(({ id, sale_line_id, product_uom_qty }) => {
        const left = quantities.get(sale_line_id) ?? 0
        const quantity = Math.min(left, product_uom_qty)
        quantities.set(sale_line_id, left - quantity)
        return [1, id, { quantity, picked: quantity > 0 }]
      }),
    })
    // These skip Odoo's questions; the rest of the goods still gets its backorder.
    const context = { skip_sms: true, skip_backorder: true }
    await api.call("stock.picking", "button_validate", { ids: [picking.id], context })
    shipped = (await readPickings()).find(isShipped)
    if (!shipped) {
      throw new JobError("unknown", `Odoo did not validate ${picking.name}`, {
        cause: "Odoo asks a question before it validates the delivery",
        remedy: "Validate it in Odoo with the quantities filled in, then retry.",
      })
    }
  }

  const numbers = document.tracking.map(({ number }) => number).join(",")
  const isStandIn = shipped.carrier_tracking_ref === document.external_id
  await api.write("stock.picking", [shipped.id], {
    ...((numbers || isStandIn) && { carrier_tracking_ref: numbers || false }),
    ...document.custom_fields,
  })
  return {
    id: String(shipped.id),
    number: shipped.name,
    url: api.link("stock.picking", shipped.id),
  }
}

/** Quantities by Odoo's order line, without services, for which Odoo has no delivery. */
async function goodsByLine(
  api: OdooApi,
  document: ShipmentDocument,
  record: RemoteRecord,
): Promise<Map<number | false, number>> {
  const order = await readOrder(api, record.id)
  const pairs = await pairLines(api, order, record, document.lines)
  const quantities = new Map<number | false, number>()
  for (const { id, product, quantity } of document.lines) {
    const held = pairs.get(id)
    if (!held) {
      const remedy = "Add it to the order in Odoo and ship it there, then set this to done."
      throw refusal(order.name, `the order in Odoo has no line for "${product.label}"`, remedy)
    }
    if (held.product_id && held.product_id.type === "service") continue
    quantities.set(held.id, (quantities.get(held.id) ?? 0) + quantity)
  }
  return quantities
}

async function pickingFor(
  api: OdooApi,
  pickings: Picking[],
  quantities: Map<number | false, number>,
  document: ShipmentDocument,
): Promise<Picking> {
  const subject = `Order ${document.order_reference}`
  const waiting = (picking: Picking, line: number | false): number =>
    picking.move_ids
      .filter((move) => isOpen(move) && move.sale_line_id === line)
      .reduce((sum, move) => sum + move.product_uom_qty, 0)
  const picking = pickings.find((one) =>
    [...quantities].every(([line, quantity]) => waiting(one, line) >= quantity),
  )
  if (!picking) {
    throw refusal(
      subject,
      "the store fulfilled goods for which Odoo has no open delivery",
      "If Odoo has shipped them too, stop one of the parcels and set this to done. If Odoo has yet to pick them, finish that step and retry.",
    )
  }
  const warehouse = await api.context.mappedIfAny("location", document.location)
  if (warehouse && Number(warehouse) !== picking.picking_type_id.warehouse_id) {
    throw refusal(
      subject,
      `the store shipped from "${document.location.label}", but Odoo's delivery leaves from another warehouse`,
      "Change the delivery's operation type in Odoo to that warehouse's, then retry.",
    )
  }
  return picking
}
