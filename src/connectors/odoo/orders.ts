import { isDeepStrictEqual } from "node:util"
import type { OrderWrite, Remote, RemoteRecord } from "../contract"
import type { OrderDocument } from "../documents"
import { spellingsOf } from "../listing"
import { refusal } from "../refusal"
import { odooTime, type Domain, type OdooApi } from "./api"
import { checkOrder } from "./check-order"
import { orderCurrency, sameTotals } from "./currency"
import { newLine, updateLines } from "./order-lines"
import { assertDeliveryFollowed, restoreDate } from "./order-moves"
import { orderPartners, updatePartners } from "./order-partners"
import { typedDomain } from "./queries"
import {
  cancelOrder,
  isLinked,
  pairLines,
  ORDER_FIELDS,
  orderRecord,
  readOrder,
  type SalesOrder,
} from "./sales-order"

export function orders(api: OdooApi): Remote["orders"] {
  return {
    save: (write) => save(api, write),
    check: (document) => checkOrder(api, document),
    async find(query) {
      const domain: Domain =
        "text" in query ? typedDomain(query) : [["client_order_ref", "in", spellingsOf(query)]]
      const found = await api.search<SalesOrder>("sale.order", domain, ORDER_FIELDS, { limit: 20 })
      const external_id = "external_id" in query && found.length ? query.external_id : undefined
      const own = external_id && (await api.findCreated(external_id))
      return found.map((order) => ({
        ...orderRecord(api, order),
        ...(order.id === own && { external_id }),
        ...(order.state !== "sale" && { inactive: true }),
      }))
    },
  }
}

async function save(api: OdooApi, write: OrderWrite): Promise<RemoteRecord> {
  const { document, remote, previous } = write
  let order = await readOrder(api, remote?.id ?? (await create(api, write)))
  if (order.state === "cancel" && document.status !== "canceled") {
    const remedy = "Cancel it in the store too, or set it back to a quotation in Odoo and retry."
    throw refusal(order.name, "the order is cancelled in Odoo", remedy)
  }

  const data = await updatePartners(api, order, write)
  let lines: RemoteRecord["lines"]
  if (!isLinked(remote) || isEdited(order, write)) {
    const pairs = await pairLines(api, order, remote, (previous ?? document).lines)
    if (isLinked(remote) && (previous ?? document).lines.some(({ id }) => !pairs.has(id))) {
      const remedy = "Make the same edit in Odoo, then retry."
      throw refusal(order.name, "the linked order's lines are not the store's", remedy)
    }
    const remap = order.state === "draft" && !isLinked(remote)
    if (remap) await updateRouting(api, order, document)
    if (await updateLines(api, order, pairs, document, remap))
      order = await readOrder(api, order.id)
    const held = [...pairs, ...(await pairLines(api, order, null, []))]
    lines = Object.fromEntries(held.map(([storeId, { id }]) => [storeId, String(id)]))
  }
  if (!isDeepStrictEqual(document.custom_fields, previous?.custom_fields)) {
    await api.write("sale.order", [order.id], document.custom_fields)
  }

  const isNew = !previous && !isLinked(remote)
  if (document.status === "canceled") {
    await cancelOrder(api, order)
  } else if (sameTotals(order, document) && (order.state !== "sale" || isNew)) {
    if (order.state !== "sale") await api.call("sale.order", "action_confirm", { ids: [order.id] })
    await restoreDate(api, order, document.created_at)
  }
  if (remote && document.status !== "canceled") await assertDeliveryFollowed(api, order)
  return { ...orderRecord(api, order), lines, data }
}

/** A linked order's lines may be rounded in another way, which is no reason to rewrite them. */
function isEdited(order: SalesOrder, { document, previous }: OrderWrite): boolean {
  if (previous) return !isDeepStrictEqual(previous.lines, document.lines)
  return !sameTotals(order, document)
}

async function routingOf(
  { context: { mapped, mappedIfAny } }: OdooApi,
  { lines, location }: OrderDocument,
): Promise<{ carrier_id?: number; warehouse_id?: number }> {
  const shipping = lines.find(({ kind }) => kind === "shipping")
  const [carrier, warehouse] = await Promise.all([
    shipping && mapped("shipping_method", shipping.product),
    location && mappedIfAny("location", location),
  ])
  return {
    ...(carrier && { carrier_id: Number(carrier) }),
    ...(warehouse && { warehouse_id: Number(warehouse) }),
  }
}

/** A mapping may have been corrected since Odoo refused to confirm the draft. */
async function updateRouting(
  api: OdooApi,
  order: SalesOrder,
  document: OrderDocument,
): Promise<void> {
  const changes = Object.entries(await routingOf(api, document)).filter(
    ([name, id]) => Reflect.get(order, name) !== id,
  )
  await api.write("sale.order", [order.id], Object.fromEntries(changes))
}

async function create(api: OdooApi, write: OrderWrite): Promise<number> {
  const { document } = write
  const { currency_id, pricelist_id } = await orderCurrency(api, document.currency_code)
  const [order_line, routing] = await Promise.all([
    Promise.all(document.lines.map((line) => newLine(api, line, currency_id))),
    routingOf(api, document),
  ])
  const [id] = await api.createOnce("sale.order", [
    {
      id: document.external_id,
      ...(await orderPartners(api, customerId(write), document)),
      client_order_ref: document.reference,
      date_order: odooTime(document.created_at),
      pricelist_id,
      ...routing,
      order_line,
    },
  ])
  return id
}

function customerId({ customer, document }: OrderWrite): number {
  if (customer) return Number(customer.id)
  const remedy = "Give the order an email, and switch customer sync on for the connection."
  throw refusal(`Order ${document.reference}`, "Odoo needs a customer for every order", remedy)
}
