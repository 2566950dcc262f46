import { hash } from "node:crypto"
import stringify from "safe-stable-stringify"
import type { OrderWrite, RemoteRecord } from "../contract"
import type { OrderDocument } from "../documents"
import { refusal } from "../refusal"
import { joined } from "../text"
import { addressValues } from "./addresses"
import type { Domain, OdooApi } from "./api"
import { hasOwnLines, type SalesOrder } from "./sales-order"

const digest = (value: unknown): string => hash("sha256", stringify([value])).slice(0, 32)

type Partners = Record<"partner_id" | "partner_invoice_id" | "partner_shipping_id", number>

/**
 * The order's partners. Each distinct address is a contact of its own under the customer, and is
 * never changed, since earlier orders point at it.
 */
export async function orderPartners(
  api: OdooApi,
  partner_id: number,
  order: Pick<OrderDocument, "billing_address" | "shipping_address">,
): Promise<Partners> {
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
 * Writes an address only when the store's has changed, so that a correction made in Odoo stays.
 * Returns what the next call needs to tell that.
 */
export async function updatePartners(
  api: OdooApi,
  order: SalesOrder,
  { document, previous, remote, customer }: OrderWrite,
): Promise<RemoteRecord["data"]> {
  const digests = (sent: OrderDocument): Record<string, string> => ({
    shipping: digest(sent.shipping_address),
    billing: digest([sent.billing_address, customer?.id]),
    billing_address: digest(sent.billing_address),
  })
  const now = digests(document)
  const before = remote?.data ?? (previous && digests(previous))
  // An erased customer's order comes without addresses, and Odoo keeps those that it has.
  if (!document.shipping_address && !document.billing_address) return before ?? now
  if (!before && remote && !hasOwnLines(order)) return now

  // An adopted order stays with the customer that staff gave it.
  const mayMove = before ? before.billing !== now.billing : !remote
  const partner_id = mayMove && customer ? Number(customer.id) : order.partner_id
  const moves = partner_id !== order.partner_id
  const { shipping, billing } = before
    ? {
        shipping: before.shipping !== now.shipping,
        billing: before.billing_address !== now.billing_address,
      }
    : await outdatedAddresses(api, order, document)
  if (!shipping && !billing && !moves) return now
  if (shipping && order.delivery_status === "full") {
    const remedy = "Redirect the parcel with the carrier, then set this to done."
    throw refusal(order.name, "the address changed after Odoo shipped the order", remedy)
  }
  if (billing && order.order_line.some(({ qty_invoiced }) => qty_invoiced > 0)) {
    const remedy = "Correct the invoice in Odoo, then set this to done."
    throw refusal(order.name, "the billing address changed after Odoo invoiced the order", remedy)
  }

  const wanted = await orderPartners(api, partner_id, {
    shipping_address: shipping || moves ? document.shipping_address : null,
    billing_address: billing || moves ? document.billing_address : null,
  })
  const partners = {
    partner_id,
    partner_shipping_id: (shipping || moves ? wanted : order).partner_shipping_id,
    partner_invoice_id: (billing || moves ? wanted : order).partner_invoice_id,
  }
  // Deliveries first: once the order is written, a repeat of this call would skip them.
  if (partners.partner_shipping_id !== order.partner_shipping_id) {
    const open: Domain = [
      ["sale_id", "=", order.id],
      ["state", "not in", ["done", "cancel"]],
      ["return_id", "=", false],
    ]
    const ids = (await api.search("stock.picking", open, {})).map(({ id }) => id)
    await api.write("stock.picking", ids, { partner_id: partners.partner_shipping_id })
  }
  await api.write("sale.order", [order.id], partners)
  return now
}

/**
 * For when it is not known what was last sent. An address is outdated if the order points at
 * another of the connector's, and not at a contact that staff have chosen.
 */
async function outdatedAddresses(
  api: OdooApi,
  order: SalesOrder,
  document: OrderDocument,
): Promise<{ shipping: boolean; billing: boolean }> {
  const wanted = await orderPartners(api, order.partner_id, document)
  const differing = (["partner_shipping_id", "partner_invoice_id"] as const).filter(
    (name) => order[name] !== wanted[name],
  )
  const ours = await api.externalIds(
    "res.partner",
    differing.map((name) => order[name]),
  )
  const outdated = differing.filter((name) => ours.has(order[name]))
  return {
    shipping: outdated.includes("partner_shipping_id"),
    billing: outdated.includes("partner_invoice_id"),
  }
}
