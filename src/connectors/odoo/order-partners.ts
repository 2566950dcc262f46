import { hash } from "node:crypto"
import stringify from "safe-stable-stringify"
import type { RemoteRecord, Write } from "../contract"
import type { OrderDocument } from "../documents"
import { refusal } from "../refusal"
import { joined } from "../text"
import { addressValues } from "./addresses"
import type { Domain, OdooApi } from "./api"
import { isLinked, type SalesOrder } from "./sales-order"

const digest = (value: unknown): string => hash("sha256", stringify([value])).slice(0, 32)

/**
 * The order's partners. Each distinct address is a contact of its own under the customer, and is
 * never changed, since earlier orders point at it.
 */
export async function orderPartners(
  api: OdooApi,
  partner_id: number,
  order: OrderDocument,
): Promise<Record<"partner_id" | "partner_invoice_id" | "partner_shipping_id", number>> {
  const wanted = [
    { type: "invoice", address: order.billing_address },
    { type: "delivery", address: order.shipping_address },
  ].flatMap(({ type, address }) => (address ? [{ type, address }] : []))

  const contacts = await Promise.all(
    wanted.map(async ({ type, address }) => {
      const person = joined(" ", address.first_name, address.last_name)
      const values = {
        parent_id: partner_id,
        type,
        name: joined(", ", address.company, person),
        phone: address.phone,
        ...(await addressValues(api, address)),
      }
      return { ...values, id: `address_${digest(values)}` }
    }),
  )
  const ids = contacts.length ? await api.createOnce("res.partner", contacts) : []
  const idOf = (type: string): number =>
    ids[wanted.findIndex((contact) => contact.type === type)] ?? partner_id
  return { partner_id, partner_invoice_id: idOf("invoice"), partner_shipping_id: idOf("delivery") }
}

/**
 * Writes only when the store's side has changed, so that a correction made in Odoo stays. Returns
 * what the next call needs to tell that.
 */
export async function updatePartners(
  api: OdooApi,
  order: SalesOrder,
  {
    document,
    previous,
    remote,
    customer,
  }: Write<OrderDocument> & { customer: RemoteRecord | null },
): Promise<RemoteRecord["data"]> {
  const digests = (sent: OrderDocument): Record<string, string> => ({
    shipping: digest(sent.shipping_address),
    billing: digest([sent.billing_address, customer?.id]),
    billing_address: digest(sent.billing_address),
  })
  const now = digests(document)
  const before = remote?.data ?? (isLinked(remote) ? digests(previous ?? document) : null)
  // An erased customer's order comes without addresses, and Odoo keeps those that it has.
  if (before && !document.shipping_address && !document.billing_address) return before
  if (before?.shipping === now.shipping && before.billing === now.billing) return now
  if (before && before.shipping !== now.shipping && order.delivery_status === "full") {
    const remedy = "Redirect the parcel with the carrier, then set this to done."
    throw refusal(order.name, "the address changed after Odoo shipped the order", remedy)
  }
  const isInvoiced = order.order_line.some(({ qty_invoiced }) => qty_invoiced > 0)
  if (before && before.billing_address !== now.billing_address && isInvoiced) {
    const remedy = "Correct the invoice in Odoo, then set this to done."
    throw refusal(order.name, "the billing address changed after Odoo invoiced the order", remedy)
  }

  const partners = await orderPartners(api, Number(customer?.id ?? order.partner_id), document)
  const names = Object.keys(partners) as (keyof typeof partners)[]
  if (names.every((name) => order[name] === partners[name])) return now
  // Deliveries first: once the order is written, a repeat of this call stops at the line above.
  const open: Domain = [
    ["sale_id", "=", order.id],
    ["state", "not in", ["done", "cancel"]],
  ]
  const ids = (await api.search("stock.picking", open, {})).map(({ id }) => id)
  await api.write("stock.picking", ids, { partner_id: partners.partner_shipping_id })
  await api.write("sale.order", [order.id], partners)
  return now
}
