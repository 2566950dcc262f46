import { capturePayment } from "../../../demo/checkout"
import { drainJobs } from "../../../src/testing/queue"
import type { Stage } from "../support/stage"

export function describeScope(stage: Stage) {
  describe("a connection's scope", () => {
    /** Paid and shipped before there is any connection. */
    async function olderOrder() {
      const order = await stage.placePaid({ items: { BOOK: 5 }, country: "ca" })
      await stage.merchant.ship(order.id, { BOOK: 5 })
      await stage.heard()
      return order
    }

    it("links an older order by reference for its refund, and books nothing earlier", async () => {
      const order = await olderOrder()
      const { erp, connection } = await stage.connectErp()
      const theirs = erp.add("order", { reference: String(order.display_id), total: "110.00" })
      await stage.admin.post(`/admin/orders/${order.id}`, { metadata: { touched: true } })
      await stage.sweep(connection)
      expect(await stage.record("order", order.id)).toBeUndefined()

      await stage.merchant.refund(order.id, 11)
      await stage.sweep(connection)
      expect(erp.writes.filter((kind) => kind !== "status")).toEqual(["credit", "refund"])
      expect(erp.records.refund[0].books.order.id).toBe(theirs.id)
    })

    it("offers link, backfill or skip for an older order that the remote lacks", async () => {
      const [linked, backfilled] = [await olderOrder(), await olderOrder()]
      const { erp } = await stage.connectErp()
      const sync = { entity: "order", local_id: backfilled.id }
      expect(await stage.refusal("/records/sync", sync)).toMatchObject({
        status: 400,
        message: expect.stringContaining("before the start date"),
      })
      for (const { id } of [linked, backfilled]) await stage.merchant.refund(id, 11)
      await stage.drain()
      expect(await stage.problems()).toMatchObject([
        { count: 2, fix: { type: "link", backfill: true } },
      ])
      expect(erp.writes).toEqual([])

      erp.add("order", { total: "110.00" })
      await stage.post(`/records/${(await stage.record("order", linked.id)).id}/link`, {
        remote_id: "ORDER-1",
      })
      const taken = await stage.refusal(
        `/records/${(await stage.record("order", backfilled.id)).id}/link`,
        { remote_id: "ORDER-1" },
      )
      expect(taken.message).toContain("already stands for another order")
      await stage.post("/records/sync", { ...sync, backfill: true })
      await stage.drain()
      expect(erp.books(linked.id)).toEqual({
        payment: [],
        invoice: [],
        credit: ["11.00"],
        refund: ["11.00"],
      })
      expect(erp.books(backfilled.id)).toEqual({
        payment: ["110.00"],
        invoice: ["110.00"],
        credit: ["11.00"],
        refund: ["11.00"],
      })
      expect(await stage.problems()).toEqual([])
    })

    it("tells a webhook of a later payment on an older order, but not of the order", async () => {
      const order = await stage.place()
      await stage.heard()
      const { receiver } = await stage.connectWebhook()
      await capturePayment(stage.admin, order.id)
      await stage.drain()
      expect(receiver.received.map(({ type }) => type)).toEqual(["payment.created"])
    })

    it("serves connections side by side, each by its own channels, switches and start date", async () => {
      const { sales_channel } = (await stage.admin.post("/admin/sales-channels", { name: "Trade" }))
        .data
      const all = await stage.connectErp()
      const trade = await stage.connectErp({ sales_channel_ids: [sales_channel.id] })
      const noRefunds = await stage.connectErp({ switches: { refund: false, customer: false } })
      const later = await stage.connectWebhook({ start_date: "2999-01-01" })
      const order = await stage.placePaid()
      await stage.merchant.refund(order.id, 1)
      await stage.drain()
      expect(all.erp.writes).toEqual(["customer", "order", "payment", "refund"])
      expect(noRefunds.erp.writes).toEqual(["customer", "order", "payment"])
      expect([trade.erp.records.order, later.receiver.received]).toEqual([[], []])

      await stage.post(`/connections/${noRefunds.connection.id}`, { switches: { refund: true } })
      await stage.sweep(noRefunds.connection)
      expect(noRefunds.erp.books(order.id).refund).toEqual(["1.00"])
    })

    it("syncs a customer and an item from before the start date on request", async () => {
      const { customer } = (
        await stage.admin.post("/admin/customers", { email: "old@example.test" })
      ).data
      await stage.heard()
      const { receiver } = await stage.connectWebhook()
      await stage.post("/records/sync", { entity: "customer", local_id: customer.id })
      await stage.post("/records/sync", {
        entity: "inventory",
        local_id: stage.shop.items.MUG.inventory_item_id,
      })
      await stage.drain()
      expect(receiver.accepted.map(({ type }) => type).sort()).toEqual([
        "customer.created",
        "inventory.updated",
      ])
      expect(
        await stage.refusal("/records/sync", { entity: "order", local_id: "order_none" }),
      ).toMatchObject({ status: 404 })
    })

    /** Turns a switch off while a job of its kind waits, and on again. `count` says how often the work was done. */
    async function expectHeldWhileOff({ connection, order, kind, entity = kind, count }) {
      const turn = (on) => stage.post(`/connections/${connection.id}`, { switches: { [kind]: on } })
      await stage.heard()
      expect(await stage.jobs({ type: [`sync.${kind}`], status: ["pending"] })).toHaveLength(1)
      await turn(false)
      await stage.sweep(connection)
      expect([await count(), await stage.recordOf(entity, order.id)]).toMatchObject([
        0,
        { state: "skipped", skip_reason: expect.stringMatching(/\w/) },
      ])

      await turn(true)
      await stage.sweep(connection)
      expect([await count(), await stage.recordOf(entity, order.id)]).toMatchObject([
        1,
        { state: "synced" },
      ])
    }

    it.each([
      ["refund", "refund", (id) => stage.merchant.refund(id, 5)],
      ["fulfillment", "shipment", (id) => stage.merchant.fulfil(id, { SHIRT: 1 })],
      ["status", "status", (id) => stage.admin.post(`/admin/orders/${id}/complete`, {})],
    ])("holds a waiting %s back while its switch is off", async (kind, write, act) => {
      const { erp, connection } = await stage.connectErp()
      const order = await stage.placePaid()
      await stage.drain()
      await act(order.id)
      const count = () => erp.writes.filter((one) => one === write).length
      await expectHeldWhileOff({ connection, order, kind, count })
    })

    it("holds a waiting fetch of shipments back while its switch is off", async () => {
      const { erp, connection } = await stage.connectErp()
      const order = await stage.place()
      await stage.drain()
      const shipment = erp.ship(erp.order(order.id), { SHIRT: 1 })
      await stage.post(`/connections/${connection.id}/sweep`)
      await drainJobs(stage.container, { queue: connection.queue, type: "sync.poll" })
      // The switch may stay off for so long that no later poll lists the shipment.
      shipment.changed_at = new Date(0)
      const count = async () => (await stage.merchant.read(order.id)).fulfillments.length
      await expectHeldWhileOff({
        connection,
        order,
        kind: "fulfillment",
        entity: "remote_shipments",
        count,
      })
    })

    it("holds an edit back while order sync is off, says so, and sends it once it is on", async () => {
      const { erp, connection } = await stage.connectErp()
      const order = await stage.place({ items: { BOOK: 5 }, country: "ca" })
      await stage.drain()
      await stage.post(`/connections/${connection.id}`, { switches: { order: false } })
      await capturePayment(stage.admin, order.id, 88)
      await stage.merchant.edit(order.id, { BOOK: 4 })
      await stage.merchant.ship(order.id, { BOOK: 1 })
      await stage.sweep(connection)
      expect(erp.order(order.id).total).toBe("110.00")
      expect(await stage.record("order", order.id)).toMatchObject({
        state: "skipped",
        skip_reason: expect.stringContaining("order sync"),
      })

      await stage.post(`/connections/${connection.id}`, { switches: { order: true } })
      await stage.sweep(connection)
      expect(erp.order(order.id).total).toBe("88.00")
      expect(erp.books(order.id)).toMatchObject({ payment: ["88.00"], invoice: ["22.00"] })
      expect((await stage.record("order", order.id)).state).toBe("synced")
    })
  })
}
