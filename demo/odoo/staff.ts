import type { AxiosInstance } from "axios"
import type { Odoo } from "../../scripts/odoo"
import { httpClient } from "../admin-client"

export type Domain = (string | [string, string, unknown])[]
/** How a reference to another record reads: its id, and its name as shown. */
export type Reference = [number, string]
/** What a wizard's button gives: the page of the record that it made. */
export type Action = { res_id: number }

/** A product is shown as "[SKU] Name". */
export const skuOf = ([, shown]: Reference): string => shown.slice(1).split("]")[0]

/** Odoo's administrator at work. Shares no code with the connector, whose work it checks. */
export class OdooStaff {
  private readonly http: AxiosInstance

  constructor({ url, admin_key, database }: Odoo) {
    this.http = httpClient(`${url}/json/2`, {
      authorization: `bearer ${admin_key}`,
      "x-odoo-database": database,
    })
  }

  async call<Result = unknown>(model: string, method: string, body: object): Promise<Result> {
    return (await this.http.post(`/${model}/${method}`, body)).data
  }

  find<Row>(model: string, domain: Domain, ...fields: string[]): Promise<(Row & { id: number })[]> {
    const context = { active_test: false }
    return this.call(model, "search_read", {
      domain,
      fields: ["id", ...fields],
      order: "id",
      context,
    })
  }

  async get<Row>(model: string, id: number | string, ...fields: string[]): Promise<Row> {
    const [row] = await this.find<Row>(model, [["id", "=", Number(id)]], ...fields)
    if (!row) throw new Error(`Odoo has no ${model} ${id}`)
    return row
  }

  async made(model: string, id: number): Promise<{ id: string; number: string }> {
    return { id: String(id), number: (await this.get<{ name: string }>(model, id, "name")).name }
  }

  /** Fills in a wizard and presses one of its buttons. */
  async runWizard(model: string, button: string, values: object, context = {}): Promise<Action> {
    return this.call(model, button, { ids: [await this.create(model, values, context)], context })
  }

  async create(model: string, values: object, context = {}): Promise<number> {
    return (await this.call<number[]>(model, "create", { vals_list: [values], context }))[0]
  }

  async write(model: string, id: number, vals: object): Promise<void> {
    await this.call(model, "write", { ids: [id], vals })
  }

  /** The record with these `keys`, made with the other `values` if there is none. */
  async ensure(model: string, keys: object, values: object = {}): Promise<number> {
    const domain = Object.entries(keys).map(([name, value]): Domain[0] => [name, "=", value])
    const [found] = await this.find(model, domain)
    return found?.id ?? this.create(model, { ...keys, ...values })
  }

  addProduct(sku: string, name = sku): Promise<number> {
    return this.ensure(
      "product.product",
      { default_code: sku, active: true },
      { name, is_storable: true },
    )
  }

  addTax(amount: number, included = false): Promise<number> {
    return this.ensure(
      "account.tax",
      { amount, type_tax_use: "sale", price_include: included },
      {
        name: `${amount}%${included ? " included" : ""}`,
        price_include_override: included ? "tax_included" : "tax_excluded",
        price_include: undefined,
      },
    )
  }

  /** As `addTax`, for sales to that country as well as at home. */
  async addTaxIn(country: string, amount: number, included = false): Promise<number> {
    const id = await this.addTax(amount, included)
    const [{ id: country_id }] = await this.find("res.country", [
      ["code", "=", country.toUpperCase()],
    ])
    const position = await this.ensure("account.fiscal.position", { country_id }, { name: country })
    const home = await this.ensure("account.fiscal.position", { is_domestic: true })
    await this.write("account.tax", id, {
      fiscal_position_ids: [
        [4, position],
        [4, home],
      ],
    })
    return id
  }

  /** `rate` is how much of it one US dollar buys. */
  async addCurrency(code: string, rate: number): Promise<void> {
    const name = code.toUpperCase()
    const currency_id = await this.ensure("res.currency", { name })
    await this.write("res.currency", currency_id, { active: true })
    await this.ensure("res.currency.rate", { currency_id }, { name: "2020-01-01", rate })
    await this.ensure("product.pricelist", { currency_id }, { name })
  }

  /** Gives the warehouse the name of the store's location, by which the two then match. */
  async nameWarehouse(name: string): Promise<void> {
    const [{ id }] = await this.find("stock.warehouse", [])
    await this.write("stock.warehouse", id, { name })
  }

  /** A stock count. */
  async setStock(sku: string, inventory_quantity: number): Promise<void> {
    type Warehouse = { lot_stock_id: [number] }
    const [{ lot_stock_id }] = await this.find<Warehouse>("stock.warehouse", [], "lot_stock_id")
    const quant = { product_id: await this.addProduct(sku), location_id: lot_stock_id[0] }
    const context = { inventory_mode: true }
    // Deliveries at one moment can leave a product two quants. Opening the count's list merges them.
    await this.call("stock.quant", "action_view_inventory", {})
    const id = await this.create("stock.quant", { ...quant, inventory_quantity }, context)
    await this.call("stock.quant", "action_apply_inventory", { ids: [id], context })
  }

  /** A confirmed order that did not come from the store. */
  async sell(quantities: Record<string, number>, values: object = {}): Promise<number> {
    const order_line = []
    for (const [sku, product_uom_qty] of Object.entries(quantities)) {
      order_line.push([0, 0, { product_id: await this.addProduct(sku), product_uom_qty }])
    }
    const partner_id = await this.ensure("res.partner", { name: "Walk-in customer" })
    const id = await this.create("sale.order", { partner_id, order_line, ...values })
    await this.call("sale.order", "action_confirm", { ids: [id] })
    return id
  }

  /** Validates an order's open delivery for these quantities, leaving the rest on a backorder. */
  async ship(
    reference: string,
    quantities: Record<string, number>,
    tracking: string,
  ): Promise<void> {
    const noReturn: Domain[0] = ["location_usage", "!=", "customer"]
    const moves = await this.moves(reference, ["state", "not in", ["done", "cancel"]], noReturn)
    const left = { ...quantities }
    const move_ids = moves.map(({ id, sku, product_uom_qty }) => {
      const quantity = Math.min(left[sku] ?? 0, product_uom_qty)
      left[sku] = (left[sku] ?? 0) - quantity
      return [1, id, { quantity, picked: quantity > 0 }]
    })
    if (Object.values(left).some(Boolean)) throw new Error(`Order ${reference} lacks such goods`)
    const [id] = moves[0].picking_id
    await this.write("stock.picking", id, { move_ids, carrier_tracking_ref: tracking })
    const context = { skip_sms: true, skip_backorder: true }
    await this.call("stock.picking", "button_validate", { ids: [id], context })
  }

  /** The stock moves of the order that has the store's number `reference`. */
  async moves(
    reference: string,
    ...conditions: Domain
  ): Promise<(Move & { id: number; sku: string })[]> {
    const domain: Domain = [
      ["sale_line_id.order_id.client_order_ref", "=", reference],
      ...conditions,
    ]
    const fields = ["product_id", "picking_id", "product_uom_qty", "quantity"]
    const moves = await this.find<Move>("stock.move", domain, ...fields)
    return moves.map((move) => ({ ...move, sku: skuOf(move.product_id) }))
  }
}

interface Move {
  product_id: Reference
  picking_id: Reference
  product_uom_qty: number
  quantity: number
}
