import type { TaxPlace } from "../../src/connectors/documents"
import { netsuiteConnector } from "../../src/connectors/netsuite"
import { collect } from "../../src/connectors/pages"
import { taxIn, zeroTaxIn } from "../../src/connectors/taxes"
import { Bench, writeOf } from "../../src/testing/connector-contract/bench"
import { ADDRESS } from "../../src/testing/connector-contract/samples"
import { book, shipAndInvoice, useAccount } from "./bench"
import { ACCOUNTS, LINE_TAX_ACCOUNTS } from "./site"

const at = (country_code: string, more = {}): TaxPlace => ({
  country_code,
  province: null,
  is_business: false,
  ...more,
})
const vat = (place: TaxPlace, rate: string, code = "VAT") =>
  taxIn(place, { code, rate, included: false })
const COMPANY = { name: "Acme BV", vat_number: "BE0123456749" }

describe.each([ACCOUNTS[0], LINE_TAX_ACCOUNTS[2], LINE_TAX_ACCOUNTS[3]])(
  "the books of a simulated NetSuite $name",
  ({ options }) => {
    const stage = useAccount(options)
    let bench: Bench
    let mappings
    beforeEach(() => {
      mappings = {}
      const config = () => stage.simulator.config
      bench = new Bench(
        { connector: netsuiteConnector, config, mappings: () => mappings },
        new Map(),
      )
    })
    const sql = (text: string, ...values) => [...stage.simulator.db.all(text, ...values)]
    const moveTo = (country: string) => sql("update subsidiary set country = ?", country)
    const addItem = (sku: string, type: string, isFulfillable: string) =>
      sql(
        "insert into item (itemid, itemtype, subtype, isfulfillable) values (?, ?, 'Sale', ?)",
        sku,
        type,
        isFulfillable,
      )
    const taxed = (...taxes) => {
      const line = bench.samples.line("MUG", 1, 10_000)
      const tax = taxes.reduce((total, { rate }) => total + Number(rate), 0)
      const amounts = { tax_total: tax.toFixed(2), total: (100 + tax).toFixed(2) }
      return { ...line, ...amounts, taxes: taxes.map((one) => ({ ...one, amount: one.rate })) }
    }
    async function place(changes, lines?) {
      const draft = await bench.draftOrder()
      const document = {
        ...draft.document,
        ...(lines && bench.samples.withLines(lines)),
        ...changes,
      }
      const record = await bench.remote.orders.save({
        ...writeOf(document),
        customer: draft.customer,
      })
      const books = { order: record, payments: [], invoices: [], credits: [], refunds: [] }
      return { document, record, customer: draft.customer, books }
    }
    const save = ({ document, record, customer }, changes, more = {}) =>
      bench.remote.orders.save({
        ...writeOf({ ...document, ...changes }, record),
        customer,
        ...more,
      })
    const codesOn = (record, type?: string) => {
      const { taxDetails, lines } = stage.held(record, type)
      return [
        ...taxDetails.map(({ code }) => code),
        ...lines.flatMap(({ taxCode }) => taxCode ?? []),
      ]
    }

    it("matches a tax only within its own country, and there by its rate", async () => {
      const values = [
        vat(at("de"), "19"),
        vat(at("de"), "7"),
        vat(at("fr"), "20"),
        vat(at("at"), "20", "FR 20%"),
        vat(at("de"), "16"),
        vat(at("us"), "7"),
        vat(at("gb"), "20", "Sales tax"),
      ]
      const matches = await bench.remote.lookups.tax.match(values)
      expect(matches.map((found) => found.map(({ label }) => label).join())).toEqual([
        "DE 19%",
        "DE 7%",
        "FR 20%",
        "",
        "",
        "Sales tax",
        "",
      ])
    })

    it("takes no state's code for another state's tax of the same rate", async () => {
      sql("insert into salestaxitem (name, taxtype, rate) values ('Georgia 4%', 11, 4)")
      const value = vat(at("us", { province: "ny" }), "4", "STATE")
      expect(await bench.remote.lookups.tax.match([value])).toEqual([[]])
    })

    it("takes a country's only code only if it can be told to fit the tax", async () => {
      const california = at("us", { province: "ca" })
      const cases = [
        ["New York", vat(california, "7.25", "STATE"), false],
        // A tax provider's tax has no province.
        ["New York", vat(at("us"), "7.25", "CALIFORNIA"), false],
        ["AvaTax NY", vat(california, "7.25", "STATE"), false],
        ["Sales tax", vat(california, "7.25", "STATE"), false],
        ["State", vat(california, "7.25", "STATE"), false],
        ["CA_STATE", vat(california, "7.25", "CA_STATE"), true],
        ["AVATAX", vat(california, "7.25", "STATE"), true],
        ["PST BC 7%", vat(at("ca", { province: "mb" }), "7", "PST"), false],
        ["Federal", vat(at("ca"), "5"), false],
        ["VAT", vat(at("ca"), "5"), false],
        ["CA-7", vat(at("ca"), "7", "CA-7"), true],
      ] as const
      sql("delete from salestaxitem where id = 709")
      const found = []
      for (const [name, tax] of cases) {
        sql("update salestaxitem set name = ?, rate = 7 where id in (701, 708)", name)
        const [matches] = await bench.remote.lookups.tax.match([tax])
        found.push([name, tax, matches.length > 0])
      }
      expect(found).toEqual(cases)
    })

    it("refuses a code of another rate, unless it is to take all of a country's taxes", async () => {
      const line = taxed(vat(at("de"), "16"))
      mappings.tax = { "de:VAT:16": "702" }
      await expect(place({}, [line])).rejects.toMatchObject({
        cause: expect.stringContaining(`is 16%, but NetSuite's "DE 19%" is 19%`),
        details: { fix: { type: "map", kind: "tax", key: "de:VAT:16" } },
      })
      mappings.tax = { "de:*": "702" }
      expect((await place({}, [line])).record.tax_total).toBe("16")
    })

    it("puts state, county and city tax under one code", async () => {
      const taxes = ["4", "4.5", "0.5"].map((rate) => vat(at("us"), rate, `Tax ${rate}`))
      const { record } = await place({}, [taxed(...taxes)])
      expect([record.tax_total, new Set(codesOn(record))]).toEqual(["9", new Set(["701"])])
    })

    it("asks a company with VAT for the code of a 0% line, and puts it on the invoice", async () => {
      moveTo("DE")
      const tax_place = at("be", { is_business: true })
      await expect(place({ tax_place }, [taxed()])).rejects.toThrow(zeroTaxIn(tax_place).key)
      sql("insert into salestaxitem (id, name, taxtype, rate) values (720, 'EU supply', 12, 0)")
      mappings.tax = { [zeroTaxIn(tax_place).key]: "720" }
      const order = await place({ tax_place }, [taxed()])
      expect(codesOn(await shipAndInvoice(bench, order), "invoice")).toEqual(["720"])
    })

    it("needs no code for a 0% line without VAT at home, or if the merchant says so", async () => {
      const tax_place = at("ch")
      const { record } = await place({ tax_place }, [taxed()])
      moveTo("DE")
      mappings.tax = { [zeroTaxIn(tax_place).key]: "none" }
      const chosen = await place({ tax_place }, [taxed()])
      const untaxed = stage.simulator.line_taxes ? ["-7"] : []
      expect([codesOn(record), codesOn(chosen.record)]).toEqual([untaxed, untaxed])
    })

    it("enters a business as a company with its VAT number and its buyer, and keeps it one", async () => {
      const buyer = { ...bench.samples.customer(), addresses: [] }
      const billed_as = { address: { ...ADDRESS, company: COMPANY.name }, company: COMPANY }
      const { customers } = bench.remote
      await customers.save(writeOf({ ...buyer, billed_as }))
      const record = await customers.save(writeOf({ ...buyer, billed_as }))
      await customers.save(writeOf({ ...buyer, phone: "212 555 0100" }, record))
      const { fields, addressBook } = stage.held(record, "customer")
      expect(fields).toMatchObject({
        isPerson: false,
        companyName: "Acme BV",
        phone: "212 555 0100",
      })
      expect(fields.vatRegNumber ?? fields.taxRegistration.items).toEqual(
        stage.simulator.line_taxes
          ? COMPANY.vat_number
          : [{ nexusCountry: { id: "BE" }, taxRegistrationNumber: COMPANY.vat_number }],
      )
      expect(addressBook).toMatchObject([{ addressBookAddress: { addressee: "Acme BV" } }])
      expect(sql("select company, lastname from contact")).toEqual([
        { company: Number(record.id), lastname: buyer.last_name },
      ])
    })

    it("gives a known customer the VAT number of a later order, once", async () => {
      const order = await place({})
      for (const _ of ["first", "repeat"]) await save(order, { business: COMPANY })
      const customer = JSON.stringify(stage.held(order.customer, "customer").fields)
      expect(customer.split(COMPANY.vat_number)).toHaveLength(2)
      const invoice = stage.held(await shipAndInvoice(bench, order), "invoice")
      expect(invoice.fields.vatRegNum).toBe(
        stage.simulator.line_taxes ? COMPANY.vat_number : undefined,
      )
    })

    it("keeps an order pending approval until it is released, and undoes no approval by staff", async () => {
      const [order, other] = [await place({ released: false }), await place({ released: false })]
      const statuses = () => [order, other].map(({ record }) => stage.held(record).status)
      expect(statuses()).toEqual(["A", "A"])
      stage.simulator.db.save({ ...stage.held(other.record), status: "B" })
      for (const one of [order, other]) one.record = await save(one, {})
      expect(statuses()).toEqual(["A", "B"])
      await save(order, { released: true })
      expect(statuses()).toEqual(["B", "B"])
    })

    it("releases an order whose first reply was lost", async () => {
      const order = await place({ released: false })
      await save({ ...order, record: null }, { released: true })
      expect(stage.held(order.record).status).toBe("B")
    })

    it("gives a deposit and a refund the provider's id, and a gift card no bank account", async () => {
      const order = await place({})
      const cash = (more) => ({ ...bench.samples.cash(order.document, "5.00"), ...more })
      const deposit = await book(bench, order, "payments", cash({ transaction_id: "pi_3Nk" }))
      const refund = await book(bench, order, "refunds", cash({ transaction_id: "pi_3Nk" }))
      const held = [stage.held(deposit, "customerDeposit"), stage.held(refund, "customerRefund")]
      expect(held.map(({ fields }) => fields.checkNumber)).toEqual(["pi_3Nk", "pi_3Nk"])
      const method = { key: "gift-card", label: "Gift card", is_stored_value: true }
      await expect(book(bench, order, "payments", cash({ method }))).rejects.toThrow("gift-card")
    })

    it.each(["F", "T"])(
      "invoices a download when it is paid and credits its own item on a cancellation (fulfillable: %s)",
      async (isFulfillable) => {
        addItem("EBOOK", "NonInvtPart", isFulfillable)
        const { samples, remote } = bench
        const download = { ...samples.line("EBOOK", 1, 999), requires_shipping: false }
        const order = await place({}, [download, samples.line("MUG", 1, 859)])
        await book(bench, order, "invoices", samples.bill(order.document, "payment", [download]))
        expect(await collect(remote.shipments.list({ order: order.record }))).toEqual([])
        const parcel = { ...samples.shipment(order.document, 1) }
        await remote.shipments.save({ ...writeOf(parcel), order: order.record })

        await save(order, { status: "canceled" }, { invoiced_on_payment: true })
        const credit = await book(
          bench,
          order,
          "credits",
          samples.bill(order.document, "correction", [download]),
        )
        expect(stage.held(credit, "creditMemo").lines[0].itemName).toBe("EBOOK")
        expect(await stage.books(order.document)).toMatchObject({
          orders: [{ canceled: true }],
          invoices: [{ total: 10.98 }],
          open: [],
        })
      },
    )

    it("ships a free replacement without billing it, and can then close the order", async () => {
      const free = bench.samples.line("SHIRT", 1, 11_900, 11_900)
      const order = await place({}, [bench.samples.line("MUG", 1, 859), free])
      stage.simulator.staff.ship(order.document.reference, { SHIRT: 1 })
      await shipAndInvoice(bench, order, [order.document.lines[0]])
      mappings.status = { completed: "H" }
      const status = { ...bench.samples.ofOrder("status", order.document), status: "completed" }
      await bench.remote.statuses.save({ ...writeOf(status), order: order.record })
      expect(await stage.books(order.document)).toMatchObject({
        invoices: [{ total: 9.44 }],
        shipped: { SHIRT: 1, MUG: 1 },
      })
    })

    it("offers none of the connection's own items for custom lines, which it would not read back", async () => {
      addItem("Web fees", "OthCharge", "F")
      const found = await stage.connect({ tax_item: "904" }).remote.lookups.sku.search("Web")
      expect(found.map(({ label }) => label)).toEqual(["Web fees"])
    })
  },
)
