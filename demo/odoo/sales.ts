import type { ErpStaff } from "../../integration-tests/erp/staff"
import type { OdooStaff, Reference } from "./staff"

type Sales = Pick<ErpStaff, "ordersWith" | "enterOrder" | "setQuantity" | "setPrice" | "substitute">

interface Line {
  id: number
  product_uom_qty: number
  price_unit: number
  tax_ids: number[]
}

export function sales(staff: OdooStaff): Sales {
  const lineOf = async (order: { id: string }, sku: string): Promise<Line> => {
    const lines = await staff.find<Line>(
      "sale.order.line",
      [
        ["order_id", "=", Number(order.id)],
        ["product_id.default_code", "=", sku],
      ],
      ...["product_uom_qty", "price_unit", "tax_ids"],
    )
    if (!lines.length) throw new Error(`Order ${order.id} has no line for ${sku}`)
    return lines.find((line) => line.product_uom_qty) ?? lines[0]
  }
  const saveLines = (order: { id: string }, ...order_line: unknown[]): Promise<void> =>
    staff.write("sale.order", Number(order.id), { order_line })
  // Odoo would put the list price back if a quantity came alone.
  const withQuantity = ({ id, price_unit }: Line, product_uom_qty: number): unknown => [
    1,
    id,
    { product_uom_qty, price_unit },
  ]
  const priced = async ({
    net_price,
    tax_rate,
  }: {
    net_price: string
    tax_rate: number
  }): Promise<object> => ({
    price_unit: Number(net_price),
    tax_ids: [[6, 0, tax_rate ? [await staff.addTax(tax_rate)] : []]],
  })

  return {
    async ordersWith(reference) {
      const orders = await staff.find<{ name: string }>(
        "sale.order",
        [
          ["client_order_ref", "=", reference],
          ["state", "!=", "cancel"],
        ],
        "name",
      )
      return orders.map(({ id, name }) => ({ id: String(id), number: name }))
    },

    async enterOrder({ reference, customer, currency_code, lines, shipping }) {
      const [known] = customer.email
        ? await staff.find("res.partner", [
            ["email_normalized", "=", customer.email.toLowerCase()],
            ["active", "=", true],
          ])
        : []
      const [pricelist] = await staff.find("product.pricelist", [
        ["currency_id.name", "=", currency_code.toUpperCase()],
        ["active", "=", true],
      ])
      const order_line = []
      for (const line of lines) {
        const product_id = await staff.addProduct(line.sku)
        order_line.push([
          0,
          0,
          { product_id, product_uom_qty: line.quantity, ...(await priced(line)) },
        ])
      }
      const id = await staff.create("sale.order", {
        partner_id: known?.id ?? (await staff.create("res.partner", customer)),
        client_order_ref: reference,
        pricelist_id: pricelist?.id ?? false,
        order_line,
      })
      if (shipping) {
        const [carrier] = await staff.find("delivery.carrier", [["active", "=", true]])
        await staff.runWizard("choose.delivery.carrier", "button_confirm", {
          order_id: id,
          carrier_id: carrier.id,
        })
        const [line] = await staff.find("sale.order.line", [
          ["order_id", "=", id],
          ["is_delivery", "=", true],
        ])
        await saveLines({ id: String(id) }, [1, line.id, await priced(shipping)])
      }
      const { currency_id } = await staff.get<{ currency_id: Reference }>(
        "sale.order",
        id,
        "currency_id",
      )
      if (currency_id[1] !== currency_code.toUpperCase())
        throw new Error(`Odoo has no pricelist for ${currency_code}`)
      await staff.call("sale.order", "action_confirm", { ids: [id] })
      return staff.made("sale.order", id)
    },

    async setQuantity(order, sku, quantity) {
      await saveLines(order, withQuantity(await lineOf(order, sku), quantity))
    },

    async setPrice(order, sku, net_price) {
      const { id, tax_ids } = await lineOf(order, sku)
      const included = await staff.find<{ amount: number }>(
        "account.tax",
        [
          ["id", "in", tax_ids],
          ["price_include", "=", true],
        ],
        "amount",
      )
      const rate = included.reduce((sum, { amount }) => sum + amount, 0)
      await saveLines(order, [1, id, { price_unit: Number(net_price) * (1 + rate / 100) }])
    },

    // Odoo keeps a confirmed line's product, so the line is emptied and another is added.
    async substitute(order, sku, replacement) {
      const line = await lineOf(order, sku)
      const { product_uom_qty, price_unit, tax_ids } = line
      const product_id = await staff.addProduct(replacement)
      await saveLines(order, withQuantity(line, 0), [
        0,
        0,
        { product_id, product_uom_qty, price_unit, tax_ids },
      ])
    },
  }
}
