import type {
  CreateOrderChangeActionDTO,
  CreateOrderDTO,
  CreateOrderLineItemDTO,
  CreateOrderShippingMethodDTO,
} from "@medusajs/framework/types"
import { generateEntityId, Modules } from "@medusajs/framework/utils"
import type { SourceOrder } from "../../../connectors/source"
import { problem } from "../../common/problem"
import { IMPORTER } from "../../../medusa/read/imported"
import type { Applied } from "../imported"
import type { Plan, PlannedLine } from "../plan"
import type { StoreTransaction } from "./transaction"

export type Action = Omit<CreateOrderChangeActionDTO, "order_id">

/** The module takes an id, and null where a variant has none, though its type does not say so. */
type Item = CreateOrderLineItemDTO & { id: string }

type Method = Omit<CreateOrderShippingMethodDTO, "order_id">

const taxLines = ({ taxes }: PlannedLine): CreateOrderLineItemDTO["tax_lines"] =>
  taxes.map(({ code, rate, nominal_rate }) => ({
    code,
    rate,
    description: `${code} ${nominal_rate}%`,
    metadata: { nominal_rate },
  }))

function itemOf(line: PlannedLine, id: string, codes: string[]): Item {
  const { title, subtitle, quantity, unit_price, discount, tax_included: is_tax_inclusive } = line
  const adjustment = { amount: discount, code: codes.join(", ") || undefined, is_tax_inclusive }
  const bare = {
    variant_sku: line.product?.key,
    product_title: title,
    requires_shipping: false,
  }
  return {
    ...(line.variant ?? bare),
    id,
    title,
    subtitle,
    quantity,
    unit_price,
    is_custom_price: true,
    is_tax_inclusive,
    tax_lines: taxLines(line),
    adjustments: Number(discount) ? [adjustment] : [],
  } as Item
}

function methodOf(line: PlannedLine, id: string): Method {
  return {
    id,
    name: line.title,
    amount: line.unit_price,
    is_custom_amount: true,
    is_tax_inclusive: line.tax_included,
    shipping_option_id: line.shipping_option_id,
    tax_lines: taxLines(line),
  } as Method
}

/** The lines that the order has once the plan is applied. */
export function linesAfter({ known, added, removed }: Plan): Applied["lines"] {
  const lines = { ...known?.applied.lines }
  for (const key of removed) delete lines[key]
  for (const { key, kind, product, variant, shipping_option_id } of added) {
    const shipping = kind === "shipping"
    const id = generateEntityId(undefined, shipping ? "ordsm" : "ordli")
    const mapped_id = variant?.variant_id ?? shipping_option_id
    const traits = { variation: product?.variation?.key, no_sku: product?.no_sku }
    lines[key] = { id, shipping, product: product?.key, ...traits, mapped_id }
  }
  return lines
}

function newLines(
  { added, order }: Plan,
  lines: Applied["lines"],
): { items: Item[]; shipping_methods: Method[] } {
  const having = (shipping: boolean): PlannedLine[] =>
    added.filter(({ key }) => lines[key].shipping === shipping)
  return {
    items: having(false).map((line) => itemOf(line, lines[line.key].id, order.coupon_codes)),
    shipping_methods: having(true).map((line) => methodOf(line, lines[line.key].id)),
  }
}

/** As at a checkout: the account with that email, else the guest. */
async function customerFor(store: StoreTransaction, order: SourceOrder): Promise<string | null> {
  const email = order.email?.toLowerCase()
  if (!email) return null
  await store.db.query("select pg_advisory_xact_lock(hashtext('queue_hub_buyer'), hashtext(?))", [
    email,
  ])
  const [found] = await store.db.query<{ id: string }>(
    "select id from customer where lower(email) = ? and deleted_at is null order by has_account desc limit 1",
    [email],
  )
  if (found) return found.id
  const { first_name, last_name, company, phone } = order.billing_address ?? {}
  const guest = { email, first_name, last_name, company_name: company, phone, created_by: IMPORTER }
  const customers = store.container.resolve(Modules.CUSTOMER)
  return (
    await store.call(customers, (service, context) => service.createCustomers(guest, context))
  ).id
}

export async function createOrder(
  store: StoreTransaction,
  id: string,
  plan: Plan,
  lines: Applied["lines"],
): Promise<void> {
  const { order, number, place } = plan
  const query = 'select from "order" where custom_display_id = ? and deleted_at is null'
  if ((await store.db.query(query, [number])).length) {
    throw problem(`The store already has an order numbered ${number}`, {
      cause: "the order's number is taken",
      remedy: "If it is another shop's order, give this import a prefix of its own, then retry.",
    })
  }
  const data = {
    id,
    created_at: new Date(order.created_at),
    region_id: place.region_id,
    sales_channel_id: place.sales_channel_id,
    customer_id: await customerFor(store, order),
    email: order.email,
    currency_code: order.currency_code,
    billing_address: order.billing_address ?? undefined,
    shipping_address: order.shipping_address ?? undefined,
    no_notification: true,
    ...newLines(plan, lines),
  }
  await store.call(store.container.resolve(Modules.ORDER), (orders, context) =>
    orders.createOrders(data as CreateOrderDTO, context),
  )
  // The module puts its own in place of one that it is given.
  await store.db.query('update "order" set custom_display_id = ? where id = ?', [number, id])
}

export async function updateOrder(
  store: StoreTransaction,
  id: string,
  data: object,
): Promise<void> {
  await store.call(store.container.resolve(Modules.ORDER), (orders, context) =>
    orders.updateOrders(id, data, context),
  )
}

export async function updateContact(
  store: StoreTransaction,
  id: string,
  { order, contact }: Plan,
): Promise<void> {
  const data: Record<string, unknown> = Object.fromEntries(
    contact.map((field) => [field, order[field]]),
  )
  if (contact.includes("email")) data.customer_id = await customerFor(store, order)
  await updateOrder(store, id, data)
}

/** Makes a new version of the order, as an edit in the admin does. */
export async function changeOrder(
  store: StoreTransaction,
  order_id: string,
  change_type: "edit" | "credit_line" | undefined,
  actionsFor: (version: number) => Action[] | Promise<Action[]>,
): Promise<void> {
  const orders = store.container.resolve(Modules.ORDER)
  const { id, version } = await store.call(orders, (_, context) =>
    orders.createOrderChange({ order_id, change_type }, context),
  )
  const actions = (await actionsFor(version)).map((action) => ({
    ...action,
    order_id,
    order_change_id: id,
  }))
  await store.call(orders, (_, context) => orders.addOrderAction(actions, context))
  await store.call(orders, (_, context) => orders.confirmOrderChange(id, context))
}

/** A changed line is replaced, since an edit cannot change a line's tax. */
export async function editLines(
  store: StoreTransaction,
  order_id: string,
  plan: Plan,
  lines: Applied["lines"],
): Promise<void> {
  const orders = store.container.resolve(Modules.ORDER)
  const { items, shipping_methods: methods } = newLines(plan, lines)
  const removals = plan.removed.map((key): Action => {
    const { id, shipping } = plan.known!.applied.lines[key]
    return shipping
      ? { action: "SHIPPING_REMOVE", reference_id: id }
      : { action: "ITEM_UPDATE", details: { reference_id: id, quantity: 0 } }
  })
  await changeOrder(store, order_id, "edit", async (version) => {
    const additions: Action[] = []
    for (const { adjustments, ...item } of items) {
      const [{ id }] = await store.call(orders, (_, context) =>
        (orders.createOrderLineItems as CreateLines)([item], undefined, context),
      )
      const { quantity, unit_price } = item
      additions.push(
        { action: "ITEM_ADD", details: { reference_id: id, quantity, unit_price } },
        { action: "ITEM_ADJUSTMENTS_REPLACE", details: { reference_id: id, adjustments } },
      )
    }
    for (const method of methods) {
      const [{ id }] = await store.call(orders, (_, context) =>
        orders.createOrderShippingMethods(order_id, [{ ...method, order_id, version }], context),
      )
      additions.push({ action: "SHIPPING_ADD", reference_id: id, amount: method.amount })
    }
    return [...removals, ...additions]
  })
}

/** Without an order's id it takes its context third, whatever its declared type says. */
type CreateLines = (items: object[], unused: unknown, context: object) => Promise<{ id: string }[]>
