import { Modules } from "@medusajs/framework/utils"
import { registerImportCheck } from "../../../src"
import { useBooks } from "../../bulk/support"
import { backOffice } from "../../netsuite/site"
import { tablesWith } from "../../operations/support/tables"
import { after, LAST_YEAR } from "../support/shops"

registerImportCheck({
  name: "quotes-the-buyer",
  label: "The buyer is known",
  enabled: false,
  check: ({ order }) =>
    `nobody knows ${order.billing_address.last_name} of ${order.billing_address.address_1}`,
})

export function describePrivacy(stage, connect) {
  describe("forwarding", () => {
    test("is off: no event, sweep, backfill or Sync now sends the order or its customer, until it is on", async () => {
      const { connection, sent, receiver } = await stage.connectWebhook()
      const source = await connect("woocommerce")
      const id = source.shop.place({ placed_at: after(new Date(), 1) })
      source.shop.refund(id, 5, after(new Date(), 2))
      source.shop.place({ placed_at: LAST_YEAR, status: "completed" })
      await source.run()
      await stage.post(`/connections/${connection.id}/backfill`, {
        from: "2025-01-01",
        dry_run: false,
      })
      const order = await source.order(id)
      await stage.emit("order.placed", { id: order.id })
      await stage.advance(200)
      await stage.sweep(connection)
      const refusal = await stage.refusal("/records/sync", {
        entity: "order",
        local_id: order.id,
        backfill: true,
      })
      expect(refusal.message).toContain("does not forward")
      expect(receiver.received.filter(({ type }) => type !== "inventory.updated")).toEqual([])

      await source.configure({ forward: true })
      await stage.sweep(connection)
      const total = source.shop.totalsOf(id).total.toFixed(2)
      expect(sent("order.created")).toMatchObject([{ id: order.id, total }])
      expect(sent("payment.created")).toMatchObject([{ amount: total }])
      expect(sent("refund.created")).toMatchObject([{ amount: "5.00" }])
      expect(sent("customer.created")).toMatchObject([{ email: "ada@example.test" }])
    })

    test("gives the ERP a new order at once, with the shop's own tax and rate, and no history", async () => {
      const { connection, sent } = await stage.connectWebhook()
      const source = await connect("woocommerce", { forward: true })
      source.shop.place({ placed_at: LAST_YEAR, status: "completed" })
      const id = source.shop.place({ placed_at: after(new Date(), 1), status: "unpaid" })
      await source.run()
      const { total, tax } = source.shop.totalsOf(id)
      const expected = [{ total: total.toFixed(2), tax_total: tax.toFixed(2) }]
      expect(sent("order.created")).toMatchObject(expected)
      const [{ sent: document }] = await stage.sql(
        "select sent from queue_hub_record where entity = 'order'",
      )
      expect(document.lines.map(({ taxes }) => taxes[0].rate)).toEqual(["8.875", "8.875"])
      await stage.sweep(connection)
      expect([sent("order.created").length, sent("payment.created")]).toEqual([1, []])
    })
  })

  describe("a forwarded order", () => {
    const books = useBooks(stage)

    test("is booked to the cent in the NetSuite simulator, through an edit, shipment and refund", async () => {
      const connection = await books.connect()
      const source = await connect("woocommerce", { forward: true })
      const { shop } = source
      const id = shop.place({ placed_at: after(new Date(), 1), status: "unpaid" })
      await source.run()
      const items = [
        { sku: "SHIRT", price: 17.52, quantity: 1 },
        { sku: "MUG", price: 7.05, quantity: 1 },
      ]
      shop.change(id, { items, coupon: 2, status: "completed", at: after(new Date(), 1) })
      await source.poll()
      shop.refund(id, 5, after(new Date(), 2))
      await source.poll()
      await stage.sweep(connection)

      const sold = shop.totalsOf(id)
      expect(await stage.problems()).toEqual([])
      expect(await backOffice(() => books.netsuite).books(`WC-${id}`)).toMatchObject({
        orders: [sold],
        invoices: [sold],
        payments: [sold.total],
        credits: [{ total: 5 }],
        refunds: [5],
        open: [],
        shipped: { SHIRT: 1, MUG: 1 },
      })
    })
  })

  describe("erasing an imported customer", () => {
    test("keeps out the earlier orders of a person whom the store never knew, but not a later one", async () => {
      await stage.post("/erasures", { email: "grace@example.test" })
      const source = await connect("woocommerce")
      const email = "Grace@Example.test"
      source.shop.place({ email, placed_at: LAST_YEAR })
      const others = source.shop.place({ placed_at: LAST_YEAR })
      const later = source.shop.place({ email, placed_at: after(new Date(), 2) })
      await source.run()
      expect([await source.imported(), await stage.problems()]).toEqual([[others, later], []])
    })

    test("by deleting them keeps out their earlier orders, though their email is then wiped", async () => {
      const source = await connect("woocommerce")
      const customers = stage.container.resolve(Modules.CUSTOMER)
      const { id } = await customers.createCustomers({ email: "grace@example.test" })
      await stage.admin.delete(`/admin/customers/${id}`)
      await stage.drain()
      await stage.sql("update customer set email = null where id = ?", [id])
      source.shop.place({ email: "grace@example.test", placed_at: LAST_YEAR })
      const others = source.shop.place({ placed_at: LAST_YEAR })
      await source.run()
      expect(await source.imported()).toEqual([others])
    })

    test("by deleting them ends their held orders, unless another customer has their email", async () => {
      const source = await connect("woocommerce", { checks: { "quotes-the-buyer": true } })
      const email = "Grace@Example.test"
      const held = source.shop.place({ email, placed_at: LAST_YEAR })
      await source.run()
      const [duplicate, customer] = await stage.container
        .resolve(Modules.CUSTOMER)
        .createCustomers([{ email }, { email: email.toLowerCase() }])
      const remove = async ({ id }) => {
        await stage.admin.delete(`/admin/customers/${id}`)
        await stage.drain()
      }
      const traces = () =>
        tablesWith((text, values) => stage.sql(text.replace("$1", "?"), values), "Hara|Main St")

      await remove(duplicate)
      expect(await stage.problems()).toHaveLength(1)
      expect(await traces()).not.toEqual([])

      await remove(customer)
      expect([await traces(), await stage.problems()]).toEqual([[], []])
      const [{ id }] = (await stage.get("/erasures")).erasures
      const { erasure } = await stage.get(`/erasures/${id}`)
      expect(erasure.remote_records).toMatchObject([{ remote_id: String(held) }])

      // An erasure that stopped halfway is repeated, and must find that order again.
      const again = await stage.post("/erasures", { email })
      expect(again.erasure.remote_records).toMatchObject([{ remote_id: String(held) }])
    })

    test("leaves nothing of theirs in the plugin, and no import brings them back", async () => {
      await stage.post("/settings", { debug_logging: true })
      const source = await connect("woocommerce", { page_size: 1 })
      const { shop } = source
      const older = shop.place({ placed_at: LAST_YEAR })
      const [kept, deleted] = [shop.place(), shop.place()]
      await source.run({ after_id: older })
      await source.configure({ checks: { "quotes-the-buyer": true } })
      const held = shop.place()
      const stranger = shop.place({ email: "Grace@Example.test" })
      await source.poll()
      await source.configure({ checks: { "quotes-the-buyer": false } })
      const [order, gone] = [await source.order(kept), await source.order(deleted)]

      const { erasure } = await stage.post("/erasures", { email: "ada@example.test" })
      await stage.post("/erasures", { email: "grace@example.test" })
      expect(erasure.remote_records.map(({ remote_id }) => Number(remote_id)).sort()).toEqual([
        kept,
        deleted,
        held,
      ])
      expect(erasure.places_to_check).toContainEqual(
        expect.objectContaining({ kind: "shop", connector: "woocommerce" }),
      )
      const traces = () =>
        tablesWith(
          (text, values) => stage.sql(text.replace("$1", "?"), values),
          "(ada|grace)@example|Hara|Main St",
        )
      expect(await traces()).toEqual([])

      const orders = stage.container.resolve(Modules.ORDER)
      await orders.updateOrders(order.id, { email: "erased@example.test" })
      await orders.softDeleteOrders([gone.id])
      for (const id of [kept, deleted, held, stranger])
        shop.change(id, { status: "completed", shipping_street: "7 Main St" })
      await source.run()
      await stage.post(`/records/${(await source.record(stranger)).id}/retry`)
      await stage.drain()
      expect(await source.imported()).toEqual([kept, deleted])
      expect(await source.order(kept)).toMatchObject({
        status: "completed",
        email: "erased@example.test",
        shipping_address: { address_1: "1 Main St" },
      })
      expect(await traces()).toEqual([])
    })
  })
}
