import { Modules } from "@medusajs/framework/utils"
import { addProduct } from "../../../demo/shop"
import { registerCustomFields } from "../../../src"
import { listGaps, recheckWhereDue } from "../../../src/flows/readiness/watch"
import { openAccount } from "../../netsuite/site"
import type { Stage } from "../support/stage"

export function describeLaunch(stage: Stage) {
  const gapsOf = async (connection) =>
    (await stage.get(`/connections/${connection.id}/readiness`)).findings.map(
      ({ kind, label }) => `${kind} ${label}`,
    )

  describe("the launch check", () => {
    it("names each gap before any order, and its worksheet closes them", async () => {
      const { erp, connection } = await stage.connectErp()
      erp.locations = { Depot: "wh-1" }
      const path = `/connections/${connection.id}`
      const file = await stage.get(`${path}/mappings/export`)
      expect(file).toContain(`"sku","GONE","GONE","",""`)
      expect(file).toContain(`"sku","MUG","MUG","p-mug"`)
      expect(await gapsOf(connection)).toEqual([
        "time_zone Time zone",
        "location Warehouse",
        "sku GONE",
      ])
      const query = { kind: "location", key: stage.shop.location_id }
      expect((await stage.get(`${path}/readiness/suggestion`, query)).suggestion.label).toBe(
        "Depot",
      )

      const filled = file
        .replace(`"GONE","",""`, `"GONE","p-book",""`)
        .replace(`"Warehouse","",""`, `"Warehouse","wh-1",""`)
      await stage.admin.post(`/admin/queue-hub${path}/mappings/import`, filled, {
        headers: { "content-type": "text/csv" },
      })
      await stage.post("/settings", { time_zone: "Europe/Berlin" })
      expect(await stage.get(`${path}/readiness`)).toMatchObject({
        ready: true,
        findings: [],
        advice: [{ key: "(custom)" }],
      })
      expect(erp.writes).toEqual([])
    })

    it("runs again when the store gains a SKU, and daily, and otherwise asks nothing", async () => {
      await stage.post("/settings", { time_zone: "UTC" })
      const { erp } = await stage.connectErp()
      erp.products.GONE = "p-gone"
      const watch = async () => {
        await recheckWhereDue({
          container: stage.container,
          signal: new AbortController().signal,
          log: console,
        })
        return (await listGaps(stage.container)).map(({ alert }) => alert.body)
      }
      expect(await watch()).toEqual([])
      erp.lookups = 0
      expect([await watch(), erp.lookups]).toEqual([[], 0])

      await addProduct(stage.admin, stage.shop, { sku: "LAMP", price: 5 })
      expect(await watch()).toEqual([expect.stringContaining("1 gap, such as LAMP")])
      erp.products.LAMP = "p-lamp"
      await stage.advance(25 * 3600)
      expect(await watch()).toEqual([])
    })
  })

  describe("before the first order to a simulated NetSuite account", () => {
    let simulator, connection
    beforeEach(async () => {
      simulator = await openAccount()
      const config = { ...simulator.config, url: simulator.url }
      connection = (await stage.post("/connections", { name: "NS", connector: "netsuite", config }))
        .connection
    })
    afterEach(() => simulator.close())
    const mapField = (body) => stage.refusal(`/connections/${connection.id}/field-mappings`, body)

    it("the check and the preview say what it lacks", async () => {
      expect(await gapsOf(connection)).toEqual(["time_zone Time zone", "sku BOOK", "sku GONE"])
      const preview = (query) => stage.get(`/connections/${connection.id}/preview`, query)
      const sample = await preview({ region_id: stage.shop.regions[1].id })
      expect([sample.problem, sample.total, sample.lines[0]]).toMatchObject([
        null,
        "121.00",
        { product: "SHIRT", taxes: ["GST 10%"] },
      ])
      const order = await stage.place({ items: { BOOK: 1 } })
      expect((await preview({ order_id: order.id })).problem).toMatchObject({
        fix: { kind: "sku", key: "BOOK" },
      })
    })

    const mapTax = (key, remote_id) =>
      stage.post(`/connections/${connection.id}/mappings`, { kind: "tax", key, remote_id })
    const taxGaps = async () => (await gapsOf(connection)).filter((gap) => gap.startsWith("tax "))

    it("a country's and a province's tax may share a code of their sum, and no others", async () => {
      simulator.db.all("insert into salestaxitem (id, name, taxtype) values (720, 'BC 17%', 15)")
      const taxes = stage.container.resolve(Modules.TAX)
      const [canada] = await taxes.listTaxRegions({ country_code: "ca", province_code: null })
      const province = await taxes.createTaxRegions({
        country_code: "ca",
        province_code: "bc",
        parent_id: canada.id,
        default_tax_rate: { name: "PST", code: "PST", rate: 7, is_combinable: true },
      })
      const reduced = await taxes.createTaxRates({
        tax_region_id: canada.id,
        name: "Reduced",
        code: "LOW",
        rate: 7,
      })
      try {
        for (const key of ["ca:CA-10:10", "ca-bc:PST:7", "ca:LOW:7"]) await mapTax(key, "720")
        expect(await taxGaps()).toEqual(["tax LOW 7% in Canada"])
      } finally {
        await taxes.deleteTaxRates(reduced.id)
        await taxes.deleteTaxRegions(province.id)
      }
    })

    it("a mapping for prices with tax is checked too", async () => {
      await mapTax("CA-10:10:included", "702")
      expect(await taxGaps()).toEqual(["tax CA-10 10% in Canada"])
    })

    it("the worksheet has a wrongly mapped tax once", async () => {
      await mapTax("ca:CA-10:10", "702")
      expect(await taxGaps()).toEqual(["tax CA-10 10% in Canada"])
      const file = await stage.get(`/connections/${connection.id}/mappings/export`)
      expect(file.split("\n").filter((row) => row.includes("ca:CA-10:10"))).toEqual([
        expect.stringContaining(`"702"`),
      ])
    })

    it("its fields are mapped, and checked on saving", async () => {
      const refused = [
        await mapField({ entity: "order", field: "total", value: "1" }),
        await mapField({ entity: "order", field: "department", value: "Wholesale" }),
        await mapField({ entity: "order", field: "memo", path: "order.note" }),
      ]
      expect(refused.map(({ message }) => message)).toEqual([
        expect.stringContaining('no field "total"'),
        expect.stringContaining('no choice named "Wholesale"'),
        expect.stringContaining("no such value"),
      ])
      await mapField({ entity: "order", field: "custbody_channel", path: "order.metadata.from" })
      await mapField({
        entity: "order_line",
        field: "department",
        by_channel: { [stage.shop.sales_channel_id]: "online" },
      })
      const order = await stage.place({
        beforePayment: (id) =>
          stage.container.resolve(Modules.CART).updateCarts(id, { metadata: { from: "App" } }),
      })
      await stage.drain()
      const [held] = simulator.staff.orders(String(order.display_id))
      expect([held.fields.custbody_channel, held.lines[0].department]).toEqual(["App", "2"])
    })
  })

  it("gives a hook the lines of an order", async () => {
    const { sent } = await stage.connectWebhook()
    const remove = registerCustomFields("order_line", ({ document }) =>
      document.sku ? { label: `${document.order.reference}/${document.sku}` } : undefined,
    )
    const order = await stage.place()
    await stage.drain().finally(remove)
    expect(sent("order.created")[0].items[0].custom_fields).toEqual({
      label: `${order.display_id}/SHIRT`,
    })
  })
}
