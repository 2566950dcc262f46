import { isDeepStrictEqual } from "node:util"
import { placeOrder } from "../../demo/checkout"
import { CURRENCIES, promotionCode, REGIONS } from "./catalogue"
import type { RandomOrder, Step } from "./generate"
import type { Stage } from "./stage"

const FIELDS = "id,summary,*items,*items.detail,*payment_collections.payments,*fulfillments.labels"

// Medusa itself fails checkouts that race for a new guest or, on a busy machine, for an item's lock.
let lastTurn: Promise<unknown> = Promise.resolve()
export function inTurn<Result>(work: () => Promise<Result>) {
  const turn = lastTurn.then(work)
  lastTurn = turn.catch(() => {})
  return turn
}

/** Lives an order's life through the store's API and the remote's warehouse. */
export async function playOrder({ admin, shop, backOffices, wait }: Stage, plan: RandomOrder) {
  const warehouse = backOffices[Math.floor(plan.index / REGIONS.length) % backOffices.length]
  const { id: order_id, display_id } = await inTurn(() =>
    placeOrder(admin, shop, {
      items: plan.items,
      country: plan.region.country,
      email: plan.email,
      promo_codes: plan.promotion && [promotionCode(plan.promotion, plan.region)],
    }),
  )
  const reference = String(display_id)
  const post = async (path: string, body = {}) => (await admin.post(`/admin/${path}`, body)).data
  const read = async () =>
    (await admin.get(`/admin/orders/${order_id}?fields=${FIELDS}`)).data.order
  let order = await read()
  const lineIds = Object.keys(plan.items).map(
    (sku) => order.items.find(({ variant_sku }) => variant_sku === sku).id,
  )
  const paymentIds = []
  const trackingNumbers = []

  const editing = async (path: string, body: object) => {
    await post("order-edits", { order_id })
    await post(`order-edits/${order_id}/${path}`, body)
    await post(`order-edits/${order_id}/request`)
    await post(`order-edits/${order_id}/confirm`)
  }
  const receive = async (returnId: string, items: object[]) => {
    await post(`returns/${returnId}/receive`)
    await post(`returns/${returnId}/receive-items`, { items })
    await post(`returns/${returnId}/receive/confirm`)
  }
  const variant = (sku: string, quantity: number) => ({
    items: [{ variant_id: shop.items[sku].variant_id, quantity }],
  })
  const { location_id } = shop

  const actions: { [Name in Step["do"]]: (step: Extract<Step, { do: Name }>) => unknown } = {
    capture: ({ amount }) => post(`payments/${paymentIds[0]}/capture`, { amount }),
    refund: ({ payment, amount }) => post(`payments/${paymentIds[payment]}/refund`, { amount }),
    cancel: () => post(`orders/${order_id}/cancel`),
    edit: ({ line, quantity }) => editing(`items/item/${lineIds[line]}`, { quantity }),
    add: ({ sku, quantity }) => editing("items", variant(sku, quantity)),

    async pay({ amount }) {
      const { payment_collection } = await post("payment-collections", { order_id, amount })
      await post(`payment-collections/${payment_collection.id}/mark-as-paid`, { order_id })
    },

    async ship({ by, lines, before }) {
      const tracking_number = `T${reference}-${trackingNumbers.length + 1}`
      trackingNumbers.push(tracking_number)
      if (by === "store") {
        const items = lines.map(({ line, quantity }) => ({ id: lineIds[line], quantity }))
        return shipInStore(admin, order_id, { items, location_id }, tracking_number)
      }
      await wait(
        `order ${reference} to be ready in the remote`,
        async () => {
          const { orders, shipped } = await warehouse.books(reference)
          return isDeepStrictEqual({ orders, shipped }, before)
        },
        reference,
      )
      const quantities = Object.fromEntries(lines.map(({ sku, quantity }) => [sku, quantity]))
      await warehouse.ship(reference, quantities, tracking_number)
      const units = [...Object.values(before.shipped), ...Object.values(quantities)]
      await wait(
        `parcel ${tracking_number} to reach the store`,
        async () => {
          const shipped = (await read()).items.map(({ detail }) => detail.shipped_quantity)
          return sum(shipped) === sum(units)
        },
        reference,
      )
    },

    async return({ line, quantity }) {
      const items = [{ id: lineIds[line], quantity }]
      const { id } = (await post("returns", { order_id, location_id })).return
      await post(`returns/${id}/request-items`, { items })
      await post(`returns/${id}/request`)
      await receive(id, items)
    },

    async exchange({ line, quantity, sku, shipping }) {
      const items = [{ id: lineIds[line], quantity }]
      const { id } = (await post("exchanges", { order_id })).exchange
      const inbound = await post(`exchanges/${id}/inbound/items`, { items, location_id })
      await post(`exchanges/${id}/outbound/items`, variant(sku, 1))
      await post(`exchanges/${id}/outbound/shipping-method`, {
        shipping_option_id: shop.shipping_option_id,
        custom_amount: shipping,
      })
      await post(`exchanges/${id}/request`)
      await receive(inbound.return.id, items)
    },
  }

  const assertBalance = (balance: number | undefined, tolerance: number, after: unknown) => {
    const { pending_difference } = order.summary
    if (Math.abs(pending_difference - balance) > tolerance) {
      throw new Error(
        `The balance is ${pending_difference}, not ${balance}, after ${JSON.stringify(after)}`,
      )
    }
  }
  assertBalance(plan.total, 1e-6, "checkout")
  for (const step of plan.steps) {
    const payments = order.payment_collections.flatMap((collection) => collection.payments)
    paymentIds.push(...payments.map(({ id }) => id).filter((id) => !paymentIds.includes(id)))
    lineIds.push(...order.items.map(({ id }) => id).filter((id) => !lineIds.includes(id)))
    const act = async () => actions[step.do](step as never)
    await (step.do === "ship" && step.by === "remote" ? act() : inTurn(act))
    order = await read()
    // Medusa drops a balance, and goodwill, of up to one minor unit.
    assertBalance(step.balance, 1.01 * 10 ** -CURRENCIES[plan.region.currency].digits, step)
  }
  return { order_id, reference, trackingNumbers }
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0)

export async function shipInStore(admin, order_id: string, fulfillment, tracking_number: string) {
  const path = `/admin/orders/${order_id}/fulfillments`
  const { order } = (await admin.post(`${path}?fields=*fulfillments`, fulfillment)).data
  const { id } = order.fulfillments.find(({ shipped_at }) => !shipped_at)
  const labels = [{ tracking_number, tracking_url: "", label_url: "" }]
  await admin.post(`${path}/${id}/shipments`, { items: fulfillment.items, labels })
}
