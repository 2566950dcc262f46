import { OdooStaff } from "../../demo/odoo/staff"
import { germanCompany } from "../../scripts/odoo"
import { odooConnector } from "../../src/connectors/odoo"
import { taxIn } from "../../src/connectors/taxes"
import { Bench, writeOf } from "../../src/testing/connector-contract/bench"
import { ADDRESS } from "../../src/testing/connector-contract/samples"
import { odoo } from "./site"

// What a month of ordinary orders does not show: the taxes and buyers that must not be guessed.

const german = germanCompany(odoo)
const staff = new OdooStaff(german)
const config = { url: german.url, api_key: german.api_key, database: german.database }
const ACME = { name: "Acme BV", vat_number: "BE0477472701" }

const idOfTax = async (name) =>
  String(
    (
      await staff.find("account.tax", [
        ["name", "=", name],
        ["type_tax_use", "=", "sale"],
      ])
    )[0].id,
  )

/** One book at 100.00, to that country at those rates. */
function shop(mappings = {}) {
  const bench = new Bench(
    {
      connector: odooConnector,
      config: () => config,
      currency_code: "eur",
      mappings: () => mappings,
    },
    new Map(),
  )
  const { samples, remote } = bench
  async function place(country_code, rates, { business = null, customer = null, ...changes } = {}) {
    const address = { ...ADDRESS, country_code, province: null, company: business?.name ?? null }
    const tax_place = { country_code, province: null, is_business: !!business?.vat_number }
    const buyer = {
      ...samples.customer(),
      addresses: [],
      billed_as: { address, company: business },
    }
    const tax = rates.reduce((sum, rate) => sum + rate, 0)
    const line = {
      ...samples.line("BOOK", 1, 10_000),
      tax_total: tax.toFixed(2),
      total: (100 + tax).toFixed(2),
      taxes: rates.map((rate) => ({
        ...taxIn(tax_place, { code: "T", rate: String(rate), included: false }),
        amount: rate.toFixed(2),
      })),
    }
    const addresses = { shipping_address: address, billing_address: address }
    const document = {
      ...samples.order(buyer),
      ...samples.withLines([line]),
      ...addresses,
      tax_place,
      business,
      ...changes,
    }
    const contact = customer ?? (await remote.customers.save(writeOf(buyer)))
    const order = await remote.orders.save({ ...writeOf(document), customer: contact })
    const books = { order, customer: contact, payments: [], invoices: [], credits: [], refunds: [] }
    const bill = async (kind, reason, lines = document.lines) => {
      const record = await remote[kind].save({
        ...writeOf(samples.bill(document, reason, lines)),
        books,
      })
      books[kind].push(record)
      return record
    }
    return { buyer, document, order, books, customer: contact, bill }
  }
  return { place, remote, samples }
}

async function booked({ id }) {
  const lines = await staff.find(
    "account.move.line",
    [
      ["move_id", "=", Number(id)],
      ["display_type", "=", "product"],
    ],
    "account_id",
    "tax_ids",
  )
  const taxes = await staff.find("account.tax", [["id", "in", lines[0].tax_ids]], "name")
  const { code } = await staff.get("account.account", lines[0].account_id[0], "code")
  return [code, ...taxes.map(({ name }) => name)]
}

const partnersOf = async ({ order }) => {
  const held = await staff.get("sale.order", order.id, "partner_invoice_id", "partner_shipping_id")
  const read = ([id]) => staff.get("res.partner", id, "display_name", "vat", "city")
  return {
    invoice: await read(held.partner_invoice_id),
    shipping: await read(held.partner_shipping_id),
  }
}

beforeAll(async () => {
  const id = await staff.addProduct("BOOK")
  await staff.write("product.product", id, { taxes_id: [[6, 0, [Number(await idOfTax("7%"))]]] })
})

describe("a tax", () => {
  const asks = (key) => ({ kind: "validation", message: expect.stringContaining(key) })

  it("never crosses a border by its percentage, even where Odoo would let it", async () => {
    await expect(shop().place("us", [7])).rejects.toMatchObject(asks("us:T:7"))
    await expect(shop().place("ch", [20])).rejects.toMatchObject(asks("ch:T:20"))
  })

  it("is asked for at 0% where Odoo would charge one, and its mapping brings the account", async () => {
    for (const country of ["de", "be", "us"])
      await expect(shop().place(country, [])).rejects.toMatchObject({
        details: { fix: { key: `${country}::0` } },
      })
    const { bill } = await shop({ tax: { "us::0": await idOfTax("0% EX") } }).place("us", [])
    expect(await booked(await bill("invoices", "shipment"))).toEqual(["8120", "0% EX"])
    const untaxed = await shop({ tax: { "de::0": "none" } }).place("de", [])
    expect(await booked(await untaxed.bill("invoices", "shipment"))).toEqual(["8300"])
  })

  it.each([
    ["7%", 19, "8400"],
    ["19%", 7, "8300"],
  ])("brings its revenue account to a product that has %s in Odoo", async (own, rate, account) => {
    const [book] = await staff.find("product.product", [["default_code", "=", "BOOK"]], "taxes_id")
    const setTaxes = (ids) => staff.write("product.product", book.id, { taxes_id: [[6, 0, ids]] })
    await setTaxes([Number(await idOfTax(own))])
    try {
      const { place, remote } = shop({ tax: { [`de:T:${rate}`]: await idOfTax(`${rate}%`) } })
      const { bill, document } = await place("de", [rate])
      const { lines } = await remote.orders.preview(document)
      const [invoice, credit] = [
        await bill("invoices", "shipment"),
        await bill("credits", "return"),
      ]
      const expected = [account, `${rate}%`]
      expect([await booked(invoice), await booked(credit)]).toEqual([expected, expected])
      expect([invoice.total, lines[0].booked.account]).toEqual([
        document.total,
        expect.stringMatching(`^${account} `),
      ])
    } finally {
      await setTaxes(book.taxes_id)
    }
  })

  it("brings the plain revenue account if it is the shop's own, and none at 0%", async () => {
    const own = await staff.create("account.tax", { name: "19% web", amount: 19 })
    try {
      const { place } = shop({ tax: { "de:T:19": String(own), "de::0": await idOfTax("0%") } })
      const bookedAt = async (rates) =>
        booked(await (await place("de", rates)).bill("invoices", "shipment"))
      expect([await bookedAt([19]), await bookedAt([])]).toEqual([
        ["8400", "19% web"],
        ["8300", "0%"],
      ])
    } finally {
      await staff.write("account.tax", own, { active: false })
    }
  })

  it("is credited on the invoice's account beside a line that was never invoiced", async () => {
    const { place } = shop({ tax: { "de:T:19": await idOfTax("19%"), "de::0": "none" } })
    const { bill, document } = await place("de", [19])
    await bill("invoices", "shipment")
    const [book] = document.lines
    const untaxed = { taxes: [], tax_total: "0.00", total: book.net_total }
    const goodwill = { ...book, ...untaxed, id: null, kind: "adjustment", product: null }
    expect(await booked(await bill("credits", "return", [book, goodwill]))).toEqual(["8400", "19%"])
  })

  it("keeps the meaning of a mapping that names no country", async () => {
    const { bill } = await shop({ tax: { "T:19:excluded": await idOfTax("19% EU D") } }).place(
      "at",
      [19],
    )
    expect((await booked(await bill("invoices", "shipment")))[1]).toBe("19% EU D")
  })

  it("can take all of a country's local rates", async () => {
    const all = await staff.create("account.tax", { name: "US sales tax", amount: 0 })
    const { bill, order } = await shop({ tax: { "us:*": String(all) } }).place("us", [4, 4.5, 0.38])
    const invoice = await bill("invoices", "shipment")
    expect([order.tax_total, invoice.tax_total, (await booked(invoice))[1]]).toEqual([
      "8.88",
      "8.88",
      "US sales tax",
    ])
  })

  it("is reversed as it was invoiced, goodwill too, whatever is mapped by then", async () => {
    const mappings = { tax: {} }
    const { bill, document } = await shop(mappings).place("be", [], { business: ACME })
    await bill("invoices", "shipment")
    mappings.tax["be::0:business"] = await idOfTax("0% EX")
    const goodwill = { ...document.lines[0], id: null, kind: "adjustment", product: null }
    expect(await booked(await bill("credits", "goodwill", [goodwill]))).toEqual(["8125", "0% EU D"])
  })
})

describe("a buyer", () => {
  it("shares a company with their colleagues, and buys privately apart from it", async () => {
    const { place } = shop()
    const first = await place("be", [], { business: ACME })
    await place("be", [], { business: { ...ACME, name: "ACME" } })
    const companies = await staff.find(
      "res.partner",
      [
        ["vat", "=", ACME.vat_number],
        ["parent_id", "=", false],
      ],
      "name",
      "is_company",
    )
    expect(companies).toMatchObject([{ name: "Acme BV", is_company: true }])

    const { invoice } = await partnersOf(await place("de", [7], { customer: first.customer }))
    expect(invoice).toMatchObject({ display_name: `Zoë O'Brien "Jr"`, vat: false })
  })

  it("does not charge their private order to a company that staff had entered", async () => {
    const business = { name: "Wien GmbH", vat_number: "ATU12345675" }
    await staff.create("res.partner", {
      name: business.name,
      vat: business.vat_number,
      is_company: true,
    })
    const { place } = shop()
    const { customer } = await place("at", [], { business })
    expect((await partnersOf(await place("de", [7], { customer }))).invoice.vat).toBe(false)
  })

  it("is held up by a mistyped VAT number only if the sale is untaxed", async () => {
    const business = { name: "Typo BV", vat_number: "BE0477472709" }
    const taxed = await shop().place("be", [6], { business })
    expect((await partnersOf(taxed)).invoice).toMatchObject({
      display_name: `Typo BV, Zoë O'Brien "Jr"`,
      vat: false,
    })
    await expect(shop().place("be", [], { business })).rejects.toThrow("0477472709")
  })

  it("does not redirect an open order by moving house", async () => {
    const { place, remote } = shop()
    const placed = await place("de", [7])
    const moved = {
      ...placed.buyer,
      addresses: [{ ...ADDRESS, country_code: "de", city: "Kiel", is_default_billing: true }],
    }
    await remote.customers.save(writeOf(moved, placed.customer, placed.buyer))
    const [{ partner_id }] = await staff.find(
      "stock.picking",
      [["sale_id", "=", Number(placed.order.id)]],
      "partner_id",
    )
    const { shipping } = await partnersOf(placed)
    expect([shipping.city, partner_id[0]]).toEqual([ADDRESS.city, shipping.id])
  })
})

describe("an order that is not released", () => {
  it("keeps its currency when its address is corrected", async () => {
    const { place, remote } = shop()
    const { document, order, customer } = await place("de", [7], {
      released: false,
      currency_code: "gbp",
    })
    const moved = { ...document, shipping_address: { ...document.shipping_address, city: "Kiel" } }
    const saved = await remote.orders.save({ ...writeOf(moved, order, document), customer })
    expect(saved).toMatchObject({ currency_code: "gbp", total: "107.00" })
  })

  it("is a quotation with no delivery, until it is", async () => {
    const { place, remote } = shop()
    const { document, order, customer } = await place("de", [7], { released: false })
    const state = () => staff.get("sale.order", order.id, "state", "delivery_count")
    expect(await state()).toMatchObject({ state: "draft", delivery_count: 0 })
    await remote.orders.save({
      ...writeOf({ ...document, released: true }, order, document),
      customer,
    })
    expect(await state()).toMatchObject({ state: "sale", delivery_count: 1 })
  })
})
