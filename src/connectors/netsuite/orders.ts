import { hash } from "node:crypto"
import { isDeepStrictEqual } from "node:util"
import type { OrderWrite, Remote, RemoteRecord } from "../contract"
import type { OrderDocument } from "../documents"
import { refusal } from "../refusal"
import { addressValues } from "./addresses"
import { ref, type NetSuiteApi, type Values } from "./api"
import { cents, currencyOfLines } from "./currency"
import { admitCustomer } from "./customers"
import { createOnce, withFresh } from "./once"
import { optional, withoutCard } from "./optional-fields"
import { newLines, updateLines } from "./order-lines"
import {
  closeOrder,
  isClosed,
  keysOf,
  pairLines,
  readOrder,
  soleLocationOf,
  taken,
  type SalesOrder,
} from "./sales-order"
import { assertSetUp } from "./settings"
import {
  customFields,
  findByExternalId,
  findOrders,
  findRecords,
  header,
  readBack,
} from "./transactions"

export function orders(api: NetSuiteApi): Remote["orders"] {
  return {
    find: (query) =>
      "text" in query ? findRecords(api, "salesOrder", query) : findOrders(api, query),

    async check(document) {
      await newLines(api, document, await currencyOfLines(api, document))
    },

    async save(write) {
      const { document, remote } = write
      // A new order holds the document already; one found by its external id may not.
      let { previous } = write
      const id =
        remote?.id ??
        (await createOnce(
          () => findByExternalId(api, "salesOrder", document),
          () => create(api, write).then((created) => ((previous = document), created)),
        ))
      // How far its lines have got matters only for a change.
      const isDone = !remote && previous === document && document.status !== "canceled"
      return withFresh(
        () => (isDone ? api.read<SalesOrder>("salesOrder", id) : readOrder(api, id)),
        (order) => update(api, order, { ...write, previous }),
      )
    },
  }
}

async function create(api: NetSuiteApi, { document, customer }: OrderWrite): Promise<string> {
  const { config, context } = api
  assertSetUp(config)
  if (!customer) {
    const remedy = "Give the order an email, and switch customer sync on for the connection."
    throw refusal(
      `Order ${document.reference}`,
      "NetSuite needs a customer for every order",
      remedy,
    )
  }
  const currency = await currencyOfLines(api, document)
  const shipping = document.lines.find(({ kind }) => kind === "shipping")
  const [lines, location, shipMethod] = await Promise.all([
    newLines(api, document, currency),
    document.location && context.mappedIfAny("location", document.location),
    shipping && context.mappedIfAny("shipping_method", shipping.product),
  ])
  await admitCustomer(api, customer.id, currency, document)
  return api.create("salesOrder", {
    ...header(api, document),
    entity: ref(customer.id),
    subsidiary: ref(config.subsidiary),
    currency: currency.ref,
    location: ref(location ?? config.location),
    otherRefNum: document.reference,
    orderStatus: { id: document.released === false ? "A" : "B" },
    toBeEmailed: optional(false),
    // With a card, the order would also be billed as a cash sale.
    ...withoutCard("getAuth"),
    // Shipping is charged on a line, since an order can have several charges, each with its tax.
    shipMethod: ref(shipMethod),
    shippingCost: optional(0),
    ...lines,
    ...details(document),
  })
}

function details(document: OrderDocument): Values {
  const { email, shipping_address, billing_address, business } = document
  return {
    email,
    ...(business?.vat_number && { vatRegNum: optional(business.vat_number) }),
    ...(shipping_address && { shippingAddress: addressValues(shipping_address) }),
    ...(billing_address && { billingAddress: addressValues(billing_address) }),
    ...customFields(document),
  }
}

async function update(
  api: NetSuiteApi,
  held: SalesOrder,
  write: OrderWrite,
): Promise<RemoteRecord> {
  const { document, remote, previous, staff_edits } = write
  const isCanceled = document.status === "canceled"
  const agrees = ({ total, tax_total }: RemoteRecord): boolean =>
    cents(total) === cents(document.total) && cents(tax_total) === cents(document.tax_total)
  let order = held
  // An adopted order has no keys until its lines are first written.
  let lines = remote ? remote.lines : {}
  let wroteLines = !remote

  if (!(isClosed(order) && isCanceled)) {
    const isEdited = staff_edits
      ? staff_edits === "restore"
      : !isDeepStrictEqual(previous?.lines, document.lines) ||
        !isDeepStrictEqual(previous?.line_custom_fields ?? {}, document.line_custom_fields ?? {})
    const changes = changedDetails(order, write)
    const obstacle = isEdited ? whyUnwritable(order, write) : undefined
    if (obstacle && (staff_edits || !agrees(await readBack(api, order))))
      throw refusal(order.tranId, obstacle, "Make the same edit in NetSuite, then retry.")
    if (isEdited && !obstacle) {
      lines = await updateLines(api, order, write)
      wroteLines = true
    }
    if (write.customer && (changes.entity || changes.vatRegNum))
      await admitCustomer(api, write.customer.id, await currencyOfLines(api, document), document)
    await api.update("salesOrder", order.id, changes)
    if (isEdited || Object.keys(changes).length) order = await readOrder(api, order.id)
  }

  const record = await readBack(api, order)
  // An order that we wrote and whose total is not the store's waits for approval, so that it is not shipped.
  const isOurDoing = wroteLines || (!!remote?.data?.held && staff_edits !== "keep")
  const isHeld = isOurDoing && !agrees(record) && "AB".includes(order.status.id)
  const isUnreleased = document.released === false
  // One that staff or the account's own workflow keep pending is theirs to approve.
  const wasWaiting = remote ? remote.data?.held || remote.data?.unreleased : previous !== document
  const pairs = lines && (await pairLines(api, order, { lines }, document.lines))
  const unshipped = document.lines.filter(({ requires_shipping }) => !requires_shipping)
  if (isCanceled) {
    const credited = write.invoiced_on_payment ? unshipped : []
    await closeOrder(
      api,
      order,
      true,
      credited.flatMap(({ id }) => pairs?.get(id) ?? []),
    )
  } else if (isHeld || (wasWaiting && !isUnreleased && order.status.id === "A")) {
    await api.update("salesOrder", order.id, { orderStatus: { id: isHeld ? "A" : "B" } })
  }
  const { reference, customer_id } = document
  return {
    ...record,
    location_id: soleLocationOf(order),
    ...(pairs && { lines: keysOf(pairs) }),
    data: {
      ...remote?.data,
      held: isHeld,
      unreleased: isUnreleased,
      intangible: unshipped.flatMap(({ id, kind }) => (kind === "item" ? id : [])),
      reference,
      customer_id,
      ...addressDigests(document),
    },
  }
}

function whyUnwritable(
  order: SalesOrder,
  { remote, previous, staff_edits }: OrderWrite,
): string | undefined {
  const isRestoring = staff_edits === "restore"
  // Closed lines can be opened again, as on an order that is Closed only because it was shipped short.
  const canReopen = order.status.id === "H" && (isRestoring || order.item.items.some(taken))
  if (isClosed(order) && !canReopen) return "the order is closed in NetSuite"
  // With nothing to compare, a difference may be a correction that staff made.
  if (remote && !remote.lines && !previous && !isRestoring)
    return "the linked order's lines are not the store's"
  return undefined
}

/**
 * They tell a retry, which is not given the earlier document, whether an address is a new one. An
 * erased customer's order has none, and NetSuite keeps those that it has.
 */
function addressDigests(document: OrderDocument): { ship_to?: string; bill_to?: string } {
  const { shippingAddress, billingAddress } = details(document)
  const digest = (address: unknown): string => hash("sha256", JSON.stringify(address)).slice(0, 8)
  return {
    ...(!!shippingAddress && { ship_to: digest(shippingAddress) }),
    ...(!!billingAddress && { bill_to: digest(billingAddress) }),
  }
}

function changedDetails(
  order: SalesOrder,
  { document, previous, remote, customer }: OrderWrite,
): Values {
  // An order that was adopted and never written stays as staff have it, until the store's is seen to change.
  if (remote && !remote.data && !remote.lines && !previous) return customFields(document)
  const before = previous ? details(previous) : {}
  const changes = Object.fromEntries(
    Object.entries(details(document)).filter(
      ([name, value]) => !isDeepStrictEqual(value, before[name]),
    ),
  )
  const sent = previous ? addressDigests(previous) : remote?.data
  const { ship_to, bill_to } = addressDigests(document)
  if (!ship_to || ship_to === sent?.ship_to) delete changes.shippingAddress
  else if (sent && "FG".includes(order.status.id) && order.item.items.some(taken)) {
    const remedy = "Ask the carrier to redirect the parcel, and set this to done."
    throw refusal(order.tranId, "the address was changed after NetSuite shipped the order", remedy)
  }
  if (!bill_to || bill_to === sent?.bill_to) delete changes.billingAddress
  else if (sent && order.item.items.some(({ quantityBilled }) => quantityBilled)) {
    const remedy = "Correct the invoice in NetSuite, then set this to done."
    throw refusal(
      order.tranId,
      "the billing address was changed after NetSuite invoiced the order",
      remedy,
    )
  }
  const buyer = previous ? previous.customer_id : remote?.data?.customer_id
  const isTransferred =
    customer && customer.id !== order.entity.id && document.customer_id !== buyer
  // A new customer would bring their own addresses and card.
  return isTransferred
    ? { entity: ref(customer.id), ...withoutCard("getAuth"), ...details(document) }
    : changes
}
