import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer } from "node:http"
import { Batcher } from "../../src/connectors/batching"
import { odooConnector } from "../../src/connectors/odoo"
import { OdooApi } from "../../src/connectors/odoo/api"
import { collect } from "../../src/connectors/pages"
import { Bench, writeOf } from "../../src/testing/connector-contract/bench"
import { connect, httpFor } from "../../src/testing/connector-contract/context"
import { ADDRESS } from "../../src/testing/connector-contract/samples"
import { backOffice, config, odoo, staff } from "./site"

const BLANK_PAGE =
  ".tools/odoo/pkg/usr/lib/python3/dist-packages/odoo/addons/base/tests/minimal.pdf"

const benchWith = (changes = {}, options = {}) =>
  new Bench(
    {
      connector: odooConnector,
      config: () => ({ ...config, ...changes }),
      skus: ["ODOO-A", "ODOO-B"],
      ...options,
    },
    new Map(),
  )
const bench = benchWith()
const { remote, samples } = bench

const read = async (model, id, ...fields) =>
  (await staff.find(model, [["id", "=", Number(id)]], ...fields))[0]
const act = (model, method, id) => staff.call(model, method, { ids: [Number(id)] })
const place = async (changes, on = bench) => {
  const { document, customer } = await on.draftOrder()
  return on.remote.orders.save({ ...writeOf({ ...document, ...changes }), customer })
}
const edit = ({ document, record, customer }, changes) =>
  remote.orders.save({ ...writeOf({ ...document, ...changes }, record, document), customer })
const refusal = (cause) => ({ kind: "validation", cause, remedy: expect.any(String) })

beforeAll(async () => {
  await staff.nameWarehouse("Warehouse")
  await staff.addTax(10)
  await staff.setStock("ODOO-A", 1000)
  await staff.setStock("ODOO-B", 1000)
})

it("presses a button for many orders in one request, and refuses only the order that is to blame", async () => {
  const drafts = []
  for (let count = 0; count < 4; count++) drafts.push(+(await place({ released: false })).id)
  await act("sale.order", "action_cancel", drafts[3])
  const [client, sent] = [httpFor({}), []]
  const api = new OdooApi({
    config,
    http: { send: (request) => (sent.push(request.body.ids), client.send(request)) },
    batched: new Batcher(2).for({ signal: new AbortController().signal, since: 0 }),
  })
  const pressed = drafts.map((id) => api.press("sale.order", "action_confirm", id))
  expect((await Promise.allSettled(pressed)).map(({ reason }) => reason?.kind)).toEqual([
    ...Array(3),
    "validation",
  ])
  expect(sent).toEqual([drafts, drafts.slice(0, 2), drafts.slice(2), [drafts[2]], [drafts[3]]])
  const held = await staff.find("sale.order", [["id", "in", drafts]], "state")
  expect(held.map(({ state }) => state)).toEqual(["sale", "sale", "sale", "cancel"])
})

describe("the connection", () => {
  it("takes the address of any page of Odoo, and a key with spaces around it", async () => {
    const pasted = { url: ` ${odoo.url}/odoo/sales?debug=1 `, api_key: ` ${odoo.api_key}\n` }
    await expect(benchWith(pasted).remote.test()).resolves.toBeUndefined()
    const { url } = odooConnector.config.parse({ ...config, url: "Shop.Odoo.com/web#id=3" })
    expect(url).toBe("https://shop.odoo.com")
  })

  it("blames no order for a wrong database", async () => {
    await expect(benchWith({ database: "other" }).remote.test()).rejects.toMatchObject({
      kind: "network",
      remedy: expect.stringContaining("database"),
    })
  })

  it("names an older Odoo as unsupported", async () => {
    // A stand-in: Odoo 18 has no JSON-2 route, and tells its version like every other.
    const server = createServer(({ url }, response) => {
      if (url !== "/web/webclient/version_info") return response.writeHead(404).end("<html>")
      response.end(JSON.stringify({ result: { server_version: "saas~18.3+e" } }))
    })
    await once(server.listen(0, "127.0.0.1"), "listening")
    const test = benchWith({ url: `http://127.0.0.1:${server.address().port}` }).remote.test()
    await expect(test.finally(() => server.close())).rejects.toThrow("18.3+e is not supported")
  })

  it("names each access right that the key's user lacks", async () => {
    const [user] = await staff.find("res.users", [["login", "=", "queue-hub"]], "group_ids")
    const names = ["group_account_invoice", "group_stock_user"]
    const groups = await staff.find("ir.model.data", [["name", "in", names]], "res_id")
    await staff.write("res.users", user.id, { group_ids: groups.map(({ res_id }) => [3, res_id]) })
    const restore = () => staff.write("res.users", user.id, { group_ids: [[6, 0, user.group_ids]] })
    await expect(remote.test().finally(restore)).rejects.toThrow(/Invoicing.*Inventory: User/)
  })

  it("refuses a user who cannot see the orders of staff", async () => {
    const [user] = await staff.find("res.users", [["login", "=", "queue-hub"]], "group_ids")
    const groupNamed = async (name) =>
      (await staff.find("ir.model.data", [["name", "=", name]], "res_id"))[0].res_id
    const all = await groupNamed("group_sale_salesman_all_leads")
    const own = await groupNamed("group_sale_salesman")
    const setGroups = (ids) => staff.write("res.users", user.id, { group_ids: [[6, 0, ids]] })
    await setGroups(user.group_ids.map((id) => (id === all ? own : id)))
    await expect(remote.test().finally(() => setGroups(user.group_ids))).rejects.toThrow(
      'Odoo needs the access right "Sales: All Documents"',
    )
  })
})

describe("with other settings in Odoo", () => {
  const company = 1
  const invoice = ({ document, books }, changes = {}, on = remote) => {
    const bill = { ...samples.bill(document, "shipment", document.lines), ...changes }
    return on.invoices.save({ ...writeOf(bill), books })
  }

  it("keeps the store's cents when tax is rounded per line", async () => {
    const roundTax = (tax_calculation_rounding_method) =>
      staff.write("res.company", company, { tax_calculation_rounding_method })
    await roundTax("round_per_line")
    try {
      const placed = await bench.placeOrder()
      const amounts = { total: "79.78", tax_total: "7.23" }
      expect([placed.record, await invoice(placed)]).toMatchObject([amounts, amounts])
    } finally {
      await roundTax("round_globally")
    }
  })

  it("says in the log that an invoice of a locked period was booked later", async () => {
    await staff.write("res.company", company, { sale_lock_date: "2020-06-30" })
    const log = { warn: jest.fn() }
    const logging = connect(bench.options, { config, log })
    const { id } = await invoice(await bench.placeOrder(), { date: "2020-01-15" }, logging)
    const move = await read("account.move", id, "state", "invoice_date", "date")
    expect(move).toMatchObject({ state: "posted", invoice_date: "2020-01-15" })
    expect(log.warn.mock.calls.join()).toContain(`on ${move.date}, not 2020-01-15`)
  })

  it("asks which company is meant when the user has several", async () => {
    const [{ id }] = await staff.find("res.users", [["login", "=", "queue-hub"]])
    const other = await staff.ensure("res.company", { name: "Other" })
    await staff.write("res.users", id, { company_ids: [[4, other]] })
    try {
      await expect(remote.test()).rejects.toThrow("several companies")
      const chosen = benchWith({ company: String(company) })
      await chosen.remote.test()
      expect(await chosen.remote.choices.company("")).toHaveLength(2)
      expect(await place({}, chosen)).toMatchObject({ total: "79.78" })
    } finally {
      await staff.write("res.users", id, { company_ids: [[3, other]] })
    }
  })

  it("keeps to its company with the key of an administrator, who sees all of them", async () => {
    const other = await staff.ensure("res.company", { name: "Other" })
    await staff.write("res.company", other, { sequence: -1 })
    try {
      const { document } = await bench.draftOrder()
      const admin = benchWith({ api_key: odoo.admin_key, company: String(company) })
      expect(await admin.remote.orders.preview(document)).toEqual(
        await remote.orders.preview(document),
      )
    } finally {
      await staff.write("res.company", other, { sequence: 10 })
    }
  })
})

describe("an order", () => {
  it("keeps its date, its addresses and its custom fields", async () => {
    const street = "x".repeat(255)
    const { id } = await place({
      created_at: "2026-02-01T03:30:00.000Z",
      billing_address: { ...ADDRESS, address_1: street, province: "us-ca" },
      shipping_address: { ...ADDRESS, city: "Leeds", province: "Nowhereshire", country_code: "gb" },
      custom_fields: { origin: "Web shop" },
    })

    const partners = ["partner_invoice_id", "partner_shipping_id"]
    const order = await read("sale.order", id, "date_order", "origin", ...partners)
    expect(order).toMatchObject({ date_order: "2026-02-01 03:30:00", origin: "Web shop" })
    const fields = ["display_name", "street", "city", "state_id", "country_code"]
    expect(
      await Promise.all(partners.map((name) => read("res.partner", order[name][0], ...fields))),
    ).toMatchObject([
      {
        display_name: `Zoë O'Brien "Jr", Invoice`,
        street,
        state_id: [expect.any(Number), "California (US)"],
      },
      { street: ADDRESS.address_1, city: "Leeds, Nowhereshire", country_code: "GB" },
    ])
  })

  it("sends only what has yet to leave to a new address, and refuses one once all has left", async () => {
    const placed = await bench.placeOrder()
    const { reference } = placed.document
    await backOffice.ship(reference, { "ODOO-A": 3 }, "T1")
    await edit(placed, { shipping_address: { ...ADDRESS, first_name: "Moved" } })
    const pickings = await staff.find(
      "stock.picking",
      [["sale_id", "=", +placed.record.id]],
      "partner_id",
    )
    expect(pickings.map(({ partner_id }) => partner_id[1].includes("Moved"))).toEqual([false, true])

    await backOffice.ship(reference, { "ODOO-B": 1 }, "T2")
    // As a retry comes: with no previous document.
    const document = { ...placed.document, shipping_address: { ...ADDRESS, city: "Albany" } }
    const retry = { ...writeOf(document, placed.record), customer: placed.customer }
    await expect(remote.orders.save(retry)).rejects.toMatchObject(
      refusal("the address changed after Odoo shipped the order"),
    )
  })

  it.each([
    ["action_lock", "the order is locked in Odoo"],
    ["action_cancel", "the order is cancelled in Odoo"],
  ])("refuses an edit after %s", async (action, cause) => {
    const placed = await bench.placeOrder()
    await act("sale.order", action, placed.record.id)
    const fewer = samples.withLines(placed.document.lines.slice(1))
    await expect(edit(placed, fewer)).rejects.toMatchObject(refusal(cause))
  })

  it("from days ago takes removed goods off its delivery, whatever their lead times", async () => {
    await staff.write("product.product", await staff.addProduct("ODOO-B"), { sale_delay: 3 })
    const { document: draft, customer } = await bench.draftOrder()
    const document = { ...draft, created_at: "2026-03-04T05:06:07.890Z" }
    const record = await remote.orders.save({ ...writeOf(document), customer })
    const fewer = { ...samples.line("ODOO-A", 1, 1999), id: document.lines[0].id }
    await edit({ document, record, customer }, samples.withLines([fewer]))
    expect((await backOffice.books(document.reference)).to_ship).toEqual({ "ODOO-A": 1 })
  })

  it("is a problem when Odoo leaves removed goods on its delivery", async () => {
    const placed = await bench.placeOrder()
    const [move] = await staff.moves(placed.document.reference, ["state", "!=", "done"])
    await staff.write("stock.move", move.id, { date_deadline: "2031-01-01 00:00:00" })
    await expect(
      edit(placed, samples.withLines(placed.document.lines.slice(1))),
    ).rejects.toMatchObject(refusal("Odoo left the goods that an edit removed on the delivery"))
  })

  it("is not made again after staff deleted it", async () => {
    const placed = await bench.placeOrder()
    await act("sale.order", "action_cancel", placed.record.id)
    await act("sale.order", "unlink", placed.record.id)
    await expect(edit(placed, {})).rejects.toMatchObject({ kind: "not_found" })
  })

  it("that is linked keeps its lines until the store edits them, and is shipped and invoiced", async () => {
    const { document: sold } = await bench.draftOrder()
    const document = { ...sold, ...samples.withLines(sold.lines.slice(0, 2)) }
    await staff.sell({ "ODOO-A": 3, "ODOO-B": 1 }, { client_order_ref: `#${document.reference}` })
    const [record] = await remote.orders.find(document)
    const linked = { document, record, customer: null }
    expect(await edit(linked, { status: "completed" })).toMatchObject({ total: record.total })

    const [first] = document.lines
    const books = {
      order: record,
      customer: null,
      payments: [],
      invoices: [],
      credits: [],
      refunds: [],
    }
    await remote.shipments.save({ ...writeOf(samples.shipment(document, 3)), order: record })
    await remote.invoices.save({ ...writeOf(samples.bill(document, "shipment", [first])), books })
    expect(await edit(linked, samples.withLines([first]))).toMatchObject({ total: first.total })
    const quantities = ["product_uom_qty", "qty_delivered", "qty_invoiced"]
    const lines = await staff.find(
      "sale.order.line",
      [["order_id", "=", +record.id]],
      ...quantities,
    )
    expect(lines.map((line) => quantities.map((name) => line[name]).join())).toEqual([
      "3,3,3",
      "0,0,0",
    ])
  })

  it("names what Odoo lacks for its currency, and is never booked at one to one", async () => {
    const inFrancs = () => place({ currency_code: "chf" })
    await expect(inFrancs()).rejects.toMatchObject(refusal("Odoo has no active currency for CHF"))
    const currency_id = await staff.ensure("res.currency", { name: "CHF" })
    await staff.write("res.currency", currency_id, { active: true })
    await expect(inFrancs()).rejects.toMatchObject(refusal("Odoo has no pricelist for CHF"))
    await staff.create("product.pricelist", { name: "CHF", currency_id })
    await expect(inFrancs()).rejects.toMatchObject(refusal("Odoo has no exchange rate for CHF"))
    await staff.addCurrency("chf", 0.88)
    expect(await inFrancs()).toMatchObject({ currency_code: "chf", total: "79.78" })
  })

  it("splits a tax over the group that it is mapped to, and refuses one of another rate", async () => {
    const children = [await staff.addTax(6), await staff.addTax(4)]
    const group = { name: "State and county", amount_type: "group", children_tax_ids: children }
    const mappedTo = (id) => benchWith({}, { mappings: () => ({ tax: { tax: String(id) } }) })
    const record = await place({}, mappedTo(await staff.create("account.tax", group)))
    expect(record).toMatchObject({ total: "79.78", tax_total: "7.23" })

    await expect(place({}, mappedTo(children[0]))).rejects.toMatchObject(
      refusal(`tax "Tax" is 10%, but Odoo's "6%" is 6%`),
    )
  })
})

describe("a corrected mapping", () => {
  const mappedTo = (mappings) => benchWith({}, { mappings: () => mappings })
  /** Odoo refuses this field after it has made the draft. */
  const refused = (save, write) => {
    const document = { ...write.document, custom_fields: { no_such_field: 1 } }
    return expect(save({ ...write, document })).rejects.toMatchObject({ kind: "validation" })
  }
  const otherTax = () =>
    staff.ensure("account.tax", { name: "Other", amount: 10, type_tax_use: "none" })

  it("reaches the draft of an order", async () => {
    const { document, customer } = await bench.draftOrder()
    const write = { ...writeOf(document), customer }
    await refused(remote.orders.save, write)
    const [product, tax] = [await staff.addProduct("ODOO-C"), await otherTax()]
    const corrected = mappedTo({ sku: { "ODOO-A": String(product) }, tax: { tax: String(tax) } })
    const record = await corrected.remote.orders.save(write)
    expect(record.total).toBe("79.78")
    expect(
      await read(
        "sale.order.line",
        record.lines[document.lines[0].id],
        "product_id",
        "tax_ids",
        "state",
      ),
    ).toMatchObject({ product_id: [product, expect.any(String)], tax_ids: [tax], state: "sale" })
  })

  it("reaches the drafts of an invoice and a payment", async () => {
    const { document, books, record } = await bench.placeOrder()
    const bill = { ...writeOf(samples.bill(document, "shipment", document.lines)), books }
    const cash = { ...writeOf(samples.cash(document, document.total)), books }
    await refused(remote.invoices.save, bill)
    await refused(remote.payments.save, cash)
    const [tax, journal] = [
      await otherTax(),
      await staff.create("account.journal", { name: "Till", code: "TILL", type: "cash" }),
    ]
    try {
      const corrected = mappedTo({
        tax: { tax: String(tax) },
        payment_method: { card: String(journal) },
      }).remote
      const [invoice, payment] = [
        await corrected.invoices.save(bill),
        await corrected.payments.save(cash),
      ]
      expect([invoice.total, payment.total]).toEqual(["79.78", "79.78"])
      const taxed = await staff.find(
        "account.move.line",
        [
          ["move_id", "=", +invoice.id],
          ["tax_line_id", "!=", false],
        ],
        "tax_line_id",
      )
      expect(taxed.map(({ tax_line_id }) => tax_line_id[0])).toEqual([tax])
      expect((await read("account.payment", payment.id, "journal_id")).journal_id[0]).toBe(journal)
      expect((await read("sale.order", record.id, "invoice_status")).invoice_status).toBe(
        "invoiced",
      )
    } finally {
      await staff.write("account.journal", journal, { active: false })
    }
  })
})

describe("the books", () => {
  it("do not offer a credited order for invoicing again", async () => {
    const { document, books, record } = await bench.placeOrder()
    const bill = (reason, lines) => ({ ...writeOf(samples.bill(document, reason, lines)), books })
    books.invoices.push(await remote.invoices.save(bill("shipment", document.lines)))
    await remote.credits.save(bill("return", [document.lines[1]]))
    expect(await read("sale.order", record.id, "invoice_status")).toMatchObject({
      invoice_status: "invoiced",
    })
  })

  it("match a payment with the invoice that Odoo's staff made, to the cent", async () => {
    const { document, books, record } = await bench.placeOrder()
    const wizard = { sale_order_ids: [+record.id], advance_payment_method: "delivered" }
    await act(
      "sale.advance.payment.inv",
      "create_invoices",
      await staff.create("sale.advance.payment.inv", wizard),
    )
    await act(
      "account.move",
      "action_post",
      (await read("sale.order", record.id, "invoice_ids")).invoice_ids[0],
    )
    books.payments.push(
      await remote.payments.save({ ...writeOf(samples.cash(document, document.total)), books }),
    )
    await remote.settle(books)
    expect(await backOffice.books(document.reference)).toMatchObject({
      invoices: [{ total: 79.78 }],
      open: [],
    })
    await expect(
      edit({ document, record, customer: books.customer }, { status: "canceled" }),
    ).rejects.toMatchObject(refusal("the order was cancelled, but Odoo has invoiced it"))
  })
})

it("leaves a linked customer as Odoo knows them, but for what then changes in the store", async () => {
  const before = samples.customer()
  const id = await staff.create("res.partner", { name: "Known", email: before.email, phone: "1" })
  const [found] = await remote.customers.find({ email: before.email })
  await remote.customers.save(writeOf({ ...before, phone: "2" }, found, before))
  expect(await read("res.partner", id, "name", "phone")).toEqual({ id, name: "Known", phone: "2" })
})

it("reports a tracking number that is entered after the parcel left", async () => {
  const { document, record } = await bench.placeOrder()
  await backOffice.ship(document.reference, { "ODOO-A": 1 }, "")
  const [{ id, tracking }] = await collect(remote.shipments.list({ order: record }))
  expect(tracking).toEqual([])

  const since = new Date()
  await staff.write("stock.picking", Number(id), { carrier_tracking_ref: "A1, B2" })
  const late = (await collect(remote.shipments.list({ since }))).find((parcel) => parcel.id === id)
  expect(late.tracking.map(({ number }) => number)).toEqual(["A1", "B2"])
})

it("books no parcel with Odoo's carrier for goods that left through the store", async () => {
  const { document, record: order } = await bench.placeOrder()
  const { id } = await remote.shipments.save({ ...writeOf(samples.shipment(document, 1)), order })
  const log = await staff.find(
    "mail.message",
    [
      ["model", "=", "stock.picking"],
      ["res_id", "=", +id],
    ],
    "body",
  )
  expect(log.map(({ body }) => body).join()).not.toContain("sent to carrier")
  expect(await read("stock.picking", id, "carrier_tracking_ref")).toMatchObject({
    carrier_tracking_ref: false,
  })
})

it("tells the store's own delivery from its backorder, though a later write was refused", async () => {
  const { document, record: order } = await bench.placeOrder()
  const shipment = { ...samples.shipment(document, 1), custom_fields: { no_such_field: 1 } }
  await expect(remote.shipments.save({ ...writeOf(shipment), order })).rejects.toMatchObject({
    kind: "validation",
  })
  await backOffice.ship(document.reference, { "ODOO-A": 1 }, "T1")
  const parcels = await collect(remote.shipments.list({ order }))
  expect(parcels.map(({ external_id }) => external_id)).toEqual([shipment.external_id, undefined])
  expect(Math.abs(Date.now() - Date.parse(parcels[1].shipped_at))).toBeLessThan(600_000)
})

it("tells an order that it made from one with the same reference", async () => {
  const { document } = await bench.placeOrder()
  const externalIds = async (query) =>
    (await remote.orders.find(query)).map(({ external_id }) => external_id)
  expect(await externalIds(document)).toEqual([document.external_id])
  expect(await externalIds({ ...document, external_id: "order-other" })).toEqual([undefined])
})

it.each([false, true])("prints an invoice, and leaves it as sent: %s", async (is_move_sent) => {
  const { document, books } = await bench.placeOrder()
  const bill = samples.bill(document, "shipment", document.lines)
  const invoice = await remote.invoices.save({ ...writeOf(bill), books })
  await staff.write("account.move", +invoice.id, { is_move_sent })
  // Odoo needs no wkhtmltopdf for a report that it may reload from an attachment.
  const report_name = "account.report_invoice_with_payments"
  const [report] = await staff.find("ir.actions.report", [["report_name", "=", report_name]])
  await staff.write("ir.actions.report", report.id, {
    attachment: "'page.pdf'",
    attachment_use: true,
  })
  await staff.create("ir.attachment", {
    name: "page.pdf",
    res_model: "account.move",
    res_id: +invoice.id,
    datas: readFileSync(BLANK_PAGE, "base64"),
  })
  expect(Buffer.from(await remote.invoices.pdf(invoice)).toString()).toMatch(/^%PDF-/)
  expect(await read("account.move", invoice.id, "is_move_sent")).toMatchObject({ is_move_sent })
})
