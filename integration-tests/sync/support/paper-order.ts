import { decorateCartTotals } from "@medusajs/framework/utils"
import type { StoreLine, StoreOrder } from "../../../src/medusa/types"

export function line(
  id: string,
  unit_price: string,
  more: Partial<StoreLine> & { rates?: string[] } = {},
): StoreLine {
  const { rates = [], ...rest } = more
  return {
    id,
    kind: "item",
    title: id,
    product: { key: id, label: id },
    sku: id,
    variant_id: null,
    requires_shipping: true,
    quantity: 1,
    returning: 0,
    returned: 0,
    unit_price,
    tax_included: false,
    taxes: rates.map((rate) => ({ code: `T${rate}`, rate })),
    discounts: [],
    metadata: null,
    ...rest,
  }
}

export const shipping = (amount: string, more = {}) =>
  line("shipping", amount, { kind: "shipping", requires_shipping: false, ...more })

/** An order as the flows read it, with the steps of its life, and no Medusa behind it. */
export class PaperOrder {
  readonly order: StoreOrder
  private events = 0

  constructor(lines: StoreLine[], currency_code = "usd") {
    const created_at = this.event().created_at
    const order = {
      id: "order",
      status: "pending",
      version: 1,
      created_at,
      updated_at: created_at,
      currency_code,
    }
    this.order = {
      ...order,
      lines: { 1: lines },
      fulfillments: [],
      receipts: [],
      movements: [],
    } as StoreOrder
  }

  get lines() {
    return this.order.lines[this.order.version]
  }

  /** The totals by Medusa's own code, without the goods that came back. */
  totals() {
    const priced = (one) => ({
      id: one.id,
      is_tax_inclusive: one.tax_included,
      tax_lines: one.taxes.map(({ rate }) => ({ rate })),
      adjustments: one.discounts.map(({ amount, tax_included }) => ({
        amount,
        is_tax_inclusive: tax_included,
      })),
    })
    const { total, tax_total } = decorateCartTotals({
      items: this.lines
        .filter(({ kind }) => kind === "item")
        .map((one) => ({
          ...priced(one),
          unit_price: one.unit_price,
          quantity: one.quantity,
          detail: { return_received_quantity: one.returned },
        })),
      shipping_methods: this.lines
        .filter(({ kind }) => kind === "shipping")
        .map((one) => ({ ...priced(one), amount: one.unit_price })),
    })
    return { total: total.bigNumber, tax: tax_total.bigNumber }
  }

  edit(id, changes) {
    this.order.lines[this.order.version + 1] = this.lines.map((one) =>
      one.id === id ? { ...one, ...changes } : one,
    )
    this.order.version++
    this.order.updated_at = this.event().created_at
    return this
  }

  shipped(id) {
    return this.order.fulfillments.reduce(
      (total, { quantities }) => total + (quantities[id] ?? 0),
      0,
    )
  }

  ship(quantities) {
    const event = this.event()
    this.order.fulfillments.push({ ...event, shipped_at: event.created_at, quantities } as never)
    return this
  }

  receive(id, quantity) {
    this.edit(id, { returned: this.lines.find((one) => one.id === id).returned + quantity })
    this.order.receipts.push({ ...this.event(), quantities: { [id]: quantity } })
    return this
  }

  capture(amount, payment = { id: "payment", amount: "1000000" }) {
    this.order.movements.push({
      ...this.event(),
      type: "capture",
      amount: String(amount),
      version: null,
      payment,
    } as never)
    return this
  }

  refund(amount, payment = { id: "payment", amount: "1000000" }) {
    const { version } = this.order
    this.order.movements.push({
      ...this.event(),
      type: "refund",
      amount: String(amount),
      version,
      payment,
    } as never)
    return this
  }

  private event() {
    return { id: `event-${++this.events}`, created_at: new Date(this.events * 1000).toISOString() }
  }
}
