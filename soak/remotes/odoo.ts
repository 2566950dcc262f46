import { pbkdf2Sync, randomBytes } from "node:crypto"
import { join } from "node:path"
import { isDeepStrictEqual } from "node:util"
import { OdooStaff } from "../../demo/odoo/staff"
import { freePort } from "../../scripts/free-port"
import { startOdoo } from "../../scripts/odoo"
import { startProxy } from "../../scripts/proxy"
import { Books, bySku, cents, type Account, type Quantities } from "../check/books"
import { sql, type Context } from "../context"
import { REGIONS, SKUS, STOCK } from "../shop"
import type { Remote } from "./remote"

const STORE_USER = "(select id from res_users where login = 'queue-hub')"

export async function openOdoo({ directory, onClose }: Context): Promise<Remote> {
  const options = { settings: ["fsync=off"], port: await freePort() }
  const odoo = await startOdoo(join(directory, "odoo"), options)
  onClose(odoo.stop)
  const proxy = await startProxy(odoo.url)
  onClose(proxy.close)
  const staff = new OdooStaff(odoo)
  await staff.nameWarehouse("Depot")
  await staff.addCurrency("eur", 0.9137)
  for (const { country, tax_rate, tax_inclusive } of REGIONS)
    await staff.addTaxIn(country, tax_rate, tax_inclusive)
  for (const sku of SKUS) await staff.setStock(sku, STOCK)

  return {
    name: "Odoo",
    connector: "odoo",
    location: "Depot",
    proxy,
    config: { url: proxy.url, api_key: odoo.api_key },
    isWrite: ({ url }) => /\/(load|write|action_\w+|button_validate|reconcile)$/.test(url),

    // Odoo's API can neither age nor make a key for another user, so both go through its table.
    async expireKey() {
      const expire = `update res_users_apikeys set expiration_date = '2000-01-01'`
      await sql(odoo.database_url, `${expire} where user_id = ${STORE_USER}`)
    },
    async issueKey() {
      const api_key = randomBytes(20).toString("hex")
      await sql(
        odoo.database_url,
        `insert into res_users_apikeys (name, user_id, index, key) values ('Renewed', ${STORE_USER}, $1, $2)`,
        [api_key.slice(0, 8), passlibHash(api_key)],
      )
      return { api_key }
    },

    async ship(reference, quantities) {
      const moves = await staff.moves(reference, ["state", "not in", ["done", "cancel"]])
      const waiting = bySku(moves.map(({ sku, product_uom_qty }) => [sku, product_uom_qty]))
      if (!isDeepStrictEqual(waiting, quantities)) return false
      await staff.ship(reference, quantities, `O${reference}`)
      return true
    },

    async postedInvoiceOf(reference) {
      const [invoice] = await staff.find<{ id: number; state: string }>(
        "account.move",
        [
          ["move_type", "=", "out_invoice"],
          ["ref", "=", reference],
        ],
        "state",
      )
      if (!invoice) return undefined
      if (invoice.state === "draft")
        await staff.call("account.move", "action_post", { ids: [invoice.id] })
      return (await staff.made("account.move", invoice.id)).number
    },

    read: () => readBooks(staff),

    async plant({ lost, doubled, wrong }) {
      const idOf = async (reference: string): Promise<number> =>
        (await staff.find("sale.order", [["client_order_ref", "=", reference]]))[0].id
      const ids = [await idOf(lost)]
      await staff.call("sale.order", "action_cancel", { ids })
      await staff.call("sale.order", "unlink", { ids })
      await staff.sell({ [SKUS[0]]: 1 }, { client_order_ref: doubled })
      await staff.create("sale.order.line", {
        order_id: await idOf(wrong),
        product_id: await staff.create("product.product", { name: "A cent", type: "service" }),
        price_unit: 0.01,
        tax_ids: [[6, 0, []]],
      })
    },
    addToStock: async (sku) => staff.setStock(sku, (await readOnHand(staff))[sku] + 1),
  }
}

async function readOnHand(staff: OdooStaff): Promise<Quantities> {
  const products = await staff.find<{ default_code: string; qty_available: number }>(
    "product.product",
    [["default_code", "in", SKUS]],
    ...["default_code", "qty_available"],
  )
  return bySku(products.map(({ default_code, qty_available }) => [default_code, qty_available]))
}

function passlibHash(key: string): string {
  const [salt, rounds] = [randomBytes(16), 6000]
  const parts = [salt, pbkdf2Sync(key, salt, rounds, 64, "sha512")].map((bytes) =>
    bytes.toString("base64").replaceAll("+", ".").replaceAll("=", ""),
  )
  return ["$pbkdf2-sha512", rounds, ...parts].join("$")
}

type Named = [id: number, name: string]

interface Order extends Record<"name" | "state", string> {
  client_order_ref: string | false
  currency_id: Named
  amount_total: number
  amount_tax: number
}

type OrderLine = Record<"order_id" | "product_id", Named> &
  Record<"product_uom_qty" | "qty_delivered", number>
type Payment = Record<"memo" | "payment_type" | "state", string> & { amount: number }
type Bill = Record<"invoice_origin" | "move_type" | "state", string> & { amount_total: number }

/** Every record, drafts too, so that nothing which a retry left behind can hide. */
async function readBooks(staff: OdooStaff): Promise<Books> {
  const books = new Books(true)
  books.on_hand = await readOnHand(staff)
  const orders = await staff.find<Order>(
    "sale.order",
    [],
    ...["name", "client_order_ref", "state", "currency_id", "amount_total", "amount_tax"],
  )
  const lines = await staff.find<OrderLine>(
    "sale.order.line",
    [["product_id.default_code", "in", SKUS]],
    ...["order_id", "product_id", "product_uom_qty", "qty_delivered"],
  )
  const payments = await staff.find<Payment>(
    "account.payment",
    [],
    ...["memo", "amount", "payment_type", "state"],
  )
  const bills = await staff.find<Bill>(
    "account.move",
    [["move_type", "in", ["out_invoice", "out_refund"]]],
    ...["invoice_origin", "amount_total", "move_type", "state"],
  )

  const references = new Map(orders.map(({ name, client_order_ref }) => [name, client_order_ref]))
  // What is cancelled goes under a name that no order of the store has, and so is a finding.
  const accountOf = (name: string, stands: boolean): Account =>
    books.of((stands && references.get(name)) || name)
  for (const order of orders) {
    const own = lines.filter(({ order_id }) => order_id[0] === order.id)
    const units = (field: "product_uom_qty" | "qty_delivered"): Quantities =>
      // A product is shown as "[SKU] Name".
      bySku(own.map((line) => [line.product_id[1].slice(1).split("]")[0], line[field]]))
    const account = accountOf(order.name, true)
    account.unreleased = !["sale", "cancel"].includes(order.state)
    account.sales.push({
      currency: order.currency_id[1].toLowerCase(),
      total: cents(order.amount_total),
      tax: cents(order.amount_tax),
      quantities: units("product_uom_qty"),
      canceled: order.state === "cancel",
    })
    account.shipped = units("qty_delivered")
  }
  for (const { memo, amount, payment_type, state } of payments) {
    const stands = ["draft", "in_process", "paid"].includes(state)
    const account = accountOf(String(memo).split(" - ")[0], stands)
    const entity = payment_type === "inbound" ? "payment" : "refund"
    if (state === "draft") account.drafts.push({ entity, amount: cents(amount) })
    else account[`${entity}s`].push(cents(amount))
  }
  for (const { invoice_origin, amount_total, move_type, state } of bills) {
    const amount = (move_type === "out_invoice" ? 1 : -1) * cents(amount_total)
    const account = accountOf(String(invoice_origin), state !== "cancel")
    if (state === "draft") account.drafts.push({ entity: "bill", amount })
    else account.billed += amount
  }
  return books
}
