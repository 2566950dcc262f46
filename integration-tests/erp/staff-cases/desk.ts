import { randomInt, randomUUID } from "node:crypto"
import { capturePayment } from "../../../demo/checkout"
import type { Stage } from "../../sync/support/stage"
import type { ErpSite } from "../site"

export type StaffSite = Pick<ErpSite, "connector" | "url" | "config" | "back_office" | "staff"> & {
  setStock(sku: string, quantity: number): unknown
}

export const NO_DOCUMENTS = { payments: [], invoices: [], credits: [], refunds: [] }

/** A merchant at the hub, and staff at the ERP. An order is three books at 20.00, with 10% tax: 66.00. */
export function createDesk(stage: Stage, site: StaffSite) {
  const desk = {
    stage,
    site,
    staff: site.staff,
    connection: undefined,

    async connect(settings = {}) {
      const body = { name: "ERP", connector: site.connector, config: site.config(site.url()) }
      desk.connection = (await stage.post("/connections", { ...body, ...settings })).connection
    },
    update: (settings) => stage.post(`/connections/${desk.connection.id}`, settings),
    /** A poll, and all that comes of it. */
    async poll() {
      await stage.drain()
      await stage.sweep(desk.connection)
    },

    async place({ items = { BOOK: 3 }, email = `${randomUUID()}@example.test`, ...more } = {}) {
      const { id, display_id } = await stage.place({ items, email, country: "ca", ...more })
      return { id, email, reference: String(display_id) }
    },
    /** The order, and as `theirs` the ERP's. */
    async placeAndSend({ paid = false, shipped = false, ...options } = {}) {
      const order = await desk.place(options)
      if (paid) await desk.capture(order)
      await stage.drain()
      if (shipped) await desk.ship(order, options.items ?? { BOOK: 3 })
      const [theirs] = await site.staff.ordersWith(order.reference)
      return { ...order, theirs }
    },
    capture: (order, amount?) => capturePayment(stage.admin, order.id, amount),
    async ship(order, quantities, tracking_number = "T1") {
      await site.back_office.ship(order.reference, quantities, tracking_number)
      await desk.poll()
    },
    /** Staff key in the order under its number. */
    enter: ({ reference, email }, { quantity = 3, net_price = "20.00", ...more } = {}) =>
      site.staff.enterOrder({
        reference,
        customer: { name: "Sam Buyer", email },
        currency_code: "usd",
        lines: [{ sku: "BOOK", quantity, net_price, tax_rate: 10 }],
        ...more,
      }),

    failed: async () => (await stage.get("/records", { state: "failed" })).records,
    /** Expects exactly one failed record, with this code, and gives it. */
    async onlyProblem(code) {
      const records = await desk.failed()
      expect(records.map(({ error }) => `${error.code}: ${error.message}`)).toEqual([
        expect.stringMatching(`^${code}: `),
      ])
      return records[0]
    },
    async choose(record, action) {
      const choice = record.choices.find((one) => one.action === action)
      await stage.post(`/records/${record.id}/resolve`, choice ?? { action })
      await desk.poll()
    },
    async setToDone(record) {
      await stage.post(`/records/${record.id}/skip`)
      await desk.poll()
    },

    /** After one more poll, nothing waits or has failed, and the ERP has one such order, with these documents. */
    async expectBooks({ reference }, expected) {
      await desk.poll()
      const { records } = await stage.get("/records", { state: "failed,pending" })
      expect(records.map(({ entity, error }) => `${entity}: ${error?.message}`)).toEqual([])
      const orders = await site.staff.ordersWith(reference)
      expect(orders).toHaveLength(1)
      const documents = structuredClone(await site.staff.documentsOf(orders[0]))
      expect(documents).toMatchObject({ ...NO_DOCUMENTS, ...expected })
    },
  }

  beforeEach(async () => {
    // The ERP may hold the orders of an earlier store.
    await stage.sql("select setval('order_display_id_seq', ?)", [randomInt(1e6, 1e9)])
    for (const sku of ["BOOK", "MUG"]) await site.setStock(sku, 1000)
    await desk.connect()
  })
  return desk
}

export type Desk = ReturnType<typeof createDesk>
