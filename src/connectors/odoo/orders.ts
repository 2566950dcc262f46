import { isDeepStrictEqual } from "node:util"
import type { OrderQuery, OrderWrite, Remote, RemoteRecord, TypedQuery } from "../contract"
import { instantOf, sqlTime } from "../dates"
import type { OrderDocument } from "../documents"
import { spellingsOf } from "../listing"
import { refusal } from "../refusal"
import { fields, type OdooApi, type Values } from "./api"
import { checkOrder } from "./check-order"
import { orderCurrency, sameTotals, TOTALS_FIELDS, type Totals } from "./currency"
import { editLines } from "./order-edits"
import { type NewLines, newLines, productsOf, saleOf } from "./order-lines"
import { assertDeliveryFollowed, restoreDate } from "./order-moves"
import { updatePartners } from "./order-partners"
import { type Partners, partnersFor } from "./partners"
import { previewOrder } from "./preview"
import { typedDomain } from "./queries"
import {
  cancelOrder,
  isLinked,
  hasOwnLines,
  pairLines,
  orderRecord,
  readOrder,
  type SalesOrder,
} from "./sales-order"

type FoundOrder = Pick<SalesOrder, "id" | "name" | "state" | "warehouse_id" | keyof Totals> & {
  create_date: string
  client_order_ref: string
  partner_id: { id: number; name: string | false; email: string | false }
}

const FOUND_FIELDS = {
  ...TOTALS_FIELDS,
  ...fields("name", "state", "warehouse_id", "create_date", "client_order_ref", {
    partner_id: fields("name", "email"),
  }),
}

export function orders(api: OdooApi): Remote["orders"] {
  return {
    save: (write) => save(api, write),
    preview: (document) => previewOrder(api, document),
    check: (document) => checkOrder(api, document),
    async find(query) {
      const found = await findOrders(api, query)
      const external_id = "external_id" in query && found.length ? query.external_id : undefined
      const own = external_id && (await api.findCreated(external_id))
      return found.map((order) => ({
        ...orderRecord(api, order),
        ...(order.id === own && { external_id }),
        ...(order.state !== "sale" && { inactive: true }),
        placed: {
          at: instantOf(order.create_date),
          customer: {
            id: String(order.partner_id.id),
            name: order.partner_id.name || null,
            email: order.partner_id.email || null,
          },
        },
      }))
    },
  }
}

function findOrders(api: OdooApi, query: OrderQuery | TypedQuery): Promise<FoundOrder[]> {
  const options = { limit: 20 }
  if ("text" in query) return api.search("sale.order", typedDomain(query), FOUND_FIELDS, options)
  const spellings = spellingsOf(query)
  return api.searchTogether<FoundOrder>(
    "sale.order",
    {
      own: [[["client_order_ref", "in", spellings]]],
      isOwn: ({ client_order_ref }) => spellings.includes(client_order_ref),
    },
    FOUND_FIELDS,
    options,
  )
}

async function save(api: OdooApi, write: OrderWrite): Promise<RemoteRecord> {
  const { document, remote, previous, staff_edits } = write
  const created = remote ? undefined : await create(api, write)
  let order = await readOrder(api, created?.id ?? remote!.id)
  if (order.state === "cancel" && document.status !== "canceled") {
    const remedy = "Cancel it in the store too, or set it back to a quotation in Odoo and retry."
    throw refusal(order.name, "the order is cancelled in Odoo", remedy)
  }

  const { data, wrote: hasMoved } = await updatePartners(api, order, write, created?.recipients)
  if (hasMoved) order = await readOrder(api, order.id)
  let lines = remote?.lines
  if (writesLines(order, write)) {
    let remapped: Map<string, Values> | undefined
    if (order.state === "draft" && !isLinked(remote)) {
      const wanted =
        created?.lines ?? (await newLines(api, document.lines, saleOf(order, document)))
      await updateRouting(api, order, document, wanted)
      remapped = wanted.values
    }
    const { pairs, wrote } = await editLines(api, order, write, remapped)
    if (wrote) order = await readOrder(api, order.id)
    const held = [...(await pairLines(api, order, null, [])), ...pairs]
    lines = Object.fromEntries(held.map(([storeId, { id }]) => [storeId, String(id)]))
  }
  await writeCustomFields(api, order, write, lines)

  const isNew = !previous && !isLinked(remote)
  if (document.status === "canceled") {
    const invoiced = write.invoiced_on_payment
      ? document.lines.filter((line) => !line.requires_shipping)
      : []
    await cancelOrder(
      api,
      order,
      invoiced.flatMap(({ id }) => lines?.[id] ?? []),
    )
  } else if (
    document.released !== false &&
    sameTotals(order, document) &&
    (order.state !== "sale" || isNew)
  ) {
    if (order.state !== "sale") await api.press("sale.order", "action_confirm", order.id)
    await restoreDate(api, order, document.created_at)
  }
  if (remote && document.status !== "canceled" && staff_edits !== "keep")
    await assertDeliveryFollowed(api, order)
  return { ...orderRecord(api, order), lines, data }
}

async function writeCustomFields(
  api: OdooApi,
  order: SalesOrder,
  { document, previous }: OrderWrite,
  lines: RemoteRecord["lines"] = {},
): Promise<void> {
  if (!isDeepStrictEqual(document.custom_fields, previous?.custom_fields))
    await api.write("sale.order", [order.id], document.custom_fields)
  const changed = Object.entries(document.line_custom_fields ?? {}).filter(
    ([id, values]) => lines[id] && !isDeepStrictEqual(values, previous?.line_custom_fields?.[id]),
  )
  for (const same of Map.groupBy(changed, ([, values]) => JSON.stringify(values)).values())
    await api.write(
      "sale.order.line",
      same.map(([id]) => Number(lines[id])),
      same[0][1],
    )
}

/** A linked order's lines may be rounded in another way, which is no reason to rewrite them. */
function writesLines(
  order: SalesOrder,
  { document, previous, remote, staff_edits }: OrderWrite,
): boolean {
  if (staff_edits) return staff_edits === "restore"
  if (!isLinked(remote)) return true
  if (previous) return !isDeepStrictEqual(previous.lines, document.lines)
  return hasOwnLines(order) || !sameTotals(order, document)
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
  { fiscal_position_id }: NewLines,
): Promise<void> {
  const changes = Object.entries({
    ...(await routingOf(api, document)),
    fiscal_position_id,
  }).filter(([name, id]) => Reflect.get(order, name) !== id)
  await api.write("sale.order", [order.id], Object.fromEntries(changes))
}

async function create(
  api: OdooApi,
  write: OrderWrite,
): Promise<{ id: number; lines: NewLines; recipients: Partners }> {
  const { document } = write
  const { currency_id, pricelist_id } = await orderCurrency(api, document.currency_code)
  const [products, routing] = await Promise.all([
    productsOf(api, document.lines),
    routingOf(api, document),
  ])
  const recipients = await partnersFor(api, customerOf(write), document, { isNewOrder: true })
  const sale = { place: document.tax_place, currency_id, recipients }
  const lines = await newLines(api, document.lines, sale, products)
  const [id] = await api.createOnce("sale.order", [
    {
      id: document.external_id,
      ...recipients,
      fiscal_position_id: lines.fiscal_position_id,
      client_order_ref: document.reference,
      date_order: sqlTime(document.created_at),
      pricelist_id,
      ...routing,
      order_line: [...lines.values.values()],
    },
  ])
  return { id, lines, recipients }
}

function customerOf({ customer, document }: OrderWrite): RemoteRecord {
  if (customer) return customer
  const remedy = "Give the order an email, and switch customer sync on for the connection."
  throw refusal(`Order ${document.reference}`, "Odoo needs a customer for every order", remedy)
}
