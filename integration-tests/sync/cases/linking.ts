import { Modules } from "@medusajs/framework/utils"
import { capturePayment, registerCustomer } from "../../../demo/checkout"
import { JobError } from "../../../src"
import type { Stage } from "../support/stage"

const NOTHING = { payment: [], invoice: [], credit: [], refund: [] }
const GOODWILL = { ...NOTHING, credit: ["11.00"], refund: ["11.00"] }
/** 100 and 10% tax. */
const FIVE_BOOKS = { items: { BOOK: 5 }, country: "ca" }

export function describeLinking(stage: Stage) {
  describe("what the remote has by another road", () => {
    const update = (connection, body) => stage.post(`/connections/${connection.id}`, body)
    const enter = (erp, order, more = {}) =>
      erp.add("order", { reference: String(order.display_id), total: "110.00", ...more })
    const connectLater = async (settings?) => {
      await stage.heard()
      return stage.connectErp(settings)
    }

    it("is not invoiced again for parcels from before the start date", async () => {
      const [entered, unentered] = [await stage.place(FIVE_BOOKS), await stage.place(FIVE_BOOKS)]
      await stage.merchant.ship(entered.id, { BOOK: 2 })
      const { erp, connection } = await connectLater()
      const theirs = [entered, unentered].map((order) => enter(erp, order))
      const shipped_at = new Date(entered.created_at).toISOString()
      for (const order of theirs) Object.assign(erp.ship(order, { BOOK: 2 }), { shipped_at })
      for (const { id } of [entered, unentered]) await capturePayment(stage.admin, id)
      await stage.drain()
      for (const order of theirs) erp.ship(order, { BOOK: 1 })
      await stage.sweep(connection)

      for (const { id } of [entered, unentered]) {
        expect(erp.books(id)).toEqual({ ...NOTHING, payment: ["110.00"], invoice: ["22.00"] })
        expect((await stage.merchant.read(id)).items[0].detail.shipped_quantity).toBe(3)
      }
      expect(await stage.problems()).toEqual([])
    })

    it("is not invoiced again when a completed digital order is refunded", async () => {
      const order = await stage.placePaid(FIVE_BOOKS)
      await stage.sql("update order_line_item set requires_shipping = false")
      await stage.admin.post(`/admin/orders/${order.id}/complete`, {})
      await stage.merchant.refund(order.id, 5)
      const { erp } = await connectLater()
      enter(erp, order)
      await stage.merchant.refund(order.id, 11)
      await stage.drain()
      expect(erp.books(order.id)).toEqual(GOODWILL)
    })

    it("is not booked again when the start date moves back, though the rest is sent", async () => {
      const orders = []
      for (let count = 0; count < 4; count++) orders.push(await stage.placePaid(FIVE_BOOKS))
      const [linked, entered, waiting, missing] = orders
      await stage.merchant.ship(linked.id, { BOOK: 5 })
      const { erp, connection } = await connectLater()
      for (const order of [linked, entered]) enter(erp, order)
      for (const { id } of [linked, waiting]) await stage.merchant.refund(id, 11)
      await stage.drain()
      expect(await stage.problems()).toMatchObject([{ count: 1 }])

      await update(connection, { start_date: "2020-01-01" })
      await stage.sweep(connection)
      expect(orders.map(({ id }) => erp.books(id))).toEqual([
        GOODWILL,
        NOTHING,
        { ...NOTHING, payment: ["110.00"], refund: ["11.00"] },
        { ...NOTHING, payment: ["110.00"] },
      ])
      expect(erp.records.order.map(({ document }) => document?.id).sort()).toEqual([
        waiting.id,
        missing.id,
        undefined,
        undefined,
      ])
      expect([await stage.problems(), await stage.sweep(connection)]).toEqual([[], 0])
    })

    it("is not booked again when order sync is turned on", async () => {
      const { erp, connection } = await stage.connectErp({ switches: { order: false } })
      const order = await stage.placePaid(FIVE_BOOKS)
      enter(erp, order)
      await stage.merchant.ship(order.id, { BOOK: 5 })
      await stage.merchant.refund(order.id, 11)
      await stage.drain()
      await update(connection, { switches: { order: true } })
      await stage.sweep(connection)
      expect(erp.books(order.id)).toEqual(GOODWILL)
    })

    it.each([
      ["the start date moves back", false, { start_date: "2020-01-01" }],
      ["order sync is turned on", true, { switches: { order: true }, start_date: "2020-01-01" }],
      ["a person asks for it", false, null],
    ])("is only assumed of a webhook, which gets the order once %s", async (_, off, change) => {
      const order = await stage.placePaid(FIVE_BOOKS)
      await stage.merchant.ship(order.id, { BOOK: 5 })
      await stage.merchant.refund(order.id, 5)
      await stage.heard()
      const { sent, connection } = await stage.connectWebhook({ switches: { order: !off } })
      await stage.merchant.refund(order.id, 11)
      await stage.drain()
      const amounts = (type) =>
        sent(type)
          .map(({ amount, total }) => amount ?? total)
          .sort()
      expect([amounts("order.created"), amounts("refund.created")]).toEqual([[], ["11.00"]])

      if (change) await update(connection, change)
      else
        await stage.post("/records/sync", { entity: "order", local_id: order.id, backfill: true })
      await stage.sweep(connection)
      expect(
        ["order", "payment", "credit", "refund"].map((kind) => amounts(`${kind}.created`)),
      ).toEqual([["110.00"], ["110.00"], ["11.00", "5.00"], ["11.00", "5.00"]])
    })

    describe.each([
      [
        "a person sends it anyway",
        ({ id }) => stage.post("/records/sync", { entity: "order", local_id: id, backfill: true }),
      ],
      [
        "the start date moves back",
        (_, connection) => update(connection, { start_date: "2020-01-01" }),
      ],
    ])("an older order that would ship again, when %s,", (_, bringIn) => {
      async function expectRefusal(order, settings) {
        const { erp, connection } = await connectLater(settings)
        await bringIn(order, connection)
        await stage.sweep(connection)
        expect(erp.records.order).toEqual([])
        const problems = await stage.problems()
        expect(problems).toMatchObject([{ cause: expect.stringContaining("ship it again") }])
        return { erp, connection, problem: problems[0] }
      }

      it("is a problem until fulfillment sync is on, and then goes with its shipment", async () => {
        const order = await stage.place(FIVE_BOOKS)
        await stage.merchant.ship(order.id, { BOOK: 5 })
        const { erp, connection, problem } = await expectRefusal(order, {
          switches: { fulfillment: false },
        })

        await update(connection, { switches: { fulfillment: true } })
        await stage.resolve("retry", problem)
        await stage.drain()
        expect(erp.records.shipment).toMatchObject([
          { order_id: erp.order(order.id).id, lines: [{ quantity: 5 }] },
        ])
        expect(await stage.problems()).toEqual([])
      })

      it("is a problem if the connector cannot ship", async () => {
        const order = await stage.place(FIVE_BOOKS)
        await stage.merchant.ship(order.id, { BOOK: 5 })
        await expectRefusal(order, { config: { can_ship: false } })
      })

      it("is a problem if it is completed and not wholly fulfilled", async () => {
        const order = await stage.place(FIVE_BOOKS)
        await stage.merchant.ship(order.id, { BOOK: 2 })
        await stage.admin.post(`/admin/orders/${order.id}/complete`, {})
        await expectRefusal(order, {})
      })
    })

    it.each([
      ["its refund arrives", "on"],
      ["its refund arrives", "off"],
      ["the start date moves back", "on"],
      ["the start date moves back", "off"],
    ])(
      "is not linked while only the store has cancelled it, when %s with statuses %s",
      async (when, statuses) => {
        const isRefunded = when === "its refund arrives"
        const order = await (isRefunded ? stage.placePaid : stage.place)(FIVE_BOOKS)
        const { erp, connection } = await connectLater({ switches: { status: statuses === "on" } })
        const theirs = enter(erp, order)
        await stage.admin.post(`/admin/orders/${order.id}/cancel`)
        if (!isRefunded) await update(connection, { start_date: "2020-01-01" })
        await stage.sweep(connection)
        expect([theirs.status, await stage.record("order", order.id)]).toMatchObject([
          undefined,
          { state: "failed", remote_id: null },
        ])
        expect(erp.writes.filter((kind) => kind !== "customer")).toEqual([])
        const problems = await stage.problems()
        expect(problems).toMatchObject([
          { cause: expect.stringContaining("cancelled in the store") },
        ])

        erp.setStatus(theirs, "void")
        await stage.resolve("retry", problems[0])
        await stage.drain()
        expect(await stage.record("order", order.id)).toMatchObject({
          state: "synced",
          remote_id: theirs.id,
        })
        expect([erp.records.order, await stage.problems()]).toEqual([[theirs], []])
      },
    )

    it.each([
      ["has only a cancelled fulfillment", true],
      ["has fulfilled a part", false],
    ])(
      "brings its earlier shipments along when it is linked, though the store %s",
      async (_, isCancelled) => {
        const order = await stage.place(FIVE_BOOKS)
        if (isCancelled) {
          const { id } = await stage.merchant.fulfil(order.id, { BOOK: 2 })
          await stage.admin.post(`/admin/orders/${order.id}/fulfillments/${id}/cancel`, {})
        } else await stage.merchant.ship(order.id, { BOOK: 2 })
        const { erp, connection } = await connectLater()
        const theirs = enter(erp, order)
        const tooOldForAPoll = {
          shipped_at: new Date(order.created_at).toISOString(),
          changed_at: new Date(0),
        }
        for (const BOOK of [2, 1]) Object.assign(erp.ship(theirs, { BOOK }), tooOldForAPoll)
        await capturePayment(stage.admin, order.id)
        await stage.sweep(connection)

        expect((await stage.record("order", order.id)).remote_id).toBe(theirs.id)
        expect((await stage.merchant.read(order.id)).items[0].detail.shipped_quantity).toBe(3)
        expect([erp.books(order.id).invoice, await stage.problems()]).toEqual([[], []])
      },
    )

    it("is linked, not doubled, if it was entered by hand after the remote refused it", async () => {
      const order = await stage.placePaid(FIVE_BOOKS)
      const { erp } = await connectLater()
      erp.before = async (kind) =>
        kind === "order" && Promise.reject(new JobError("validation", "The period is closed"))
      await stage.post("/records/sync", { entity: "order", local_id: order.id, backfill: true })
      await stage.drain()
      const [problem] = await stage.problems()

      erp.before = async () => {}
      const theirs = enter(erp, order)
      await stage.resolve("retry", problem)
      await stage.drain()
      expect([erp.records.order, erp.books(order.id)]).toEqual([[theirs], NOTHING])
      expect(await stage.record("order", order.id)).toMatchObject({
        state: "synced",
        remote_id: theirs.id,
      })
    })

    it("is completed, not linked, if an earlier connection sent it", async () => {
      const { erp, connection } = await stage.connectErp()
      const order = await stage.place(FIVE_BOOKS)
      await stage.drain()
      await stage.admin.delete(`/admin/queue-hub/connections/${connection.id}`)
      await capturePayment(stage.admin, order.id)
      const again = await stage.post("/connections", {
        name: "Again",
        connector: "memory",
        config: { ...connection.config, api_key: erp.key },
        start_date: "2020-01-01",
      })
      await stage.sweep(again.connection)
      expect([erp.records.order.length, erp.books(order.id).payment]).toEqual([1, ["110.00"]])
    })

    it("is linked by hand only in the same currency, and to another amount only on purpose", async () => {
      const { erp } = await stage.connectErp()
      const order = await stage.placePaid({ items: { GONE: 20 }, country: "ca" })
      erp.before = async (kind) => kind === "payment" && Promise.reject(new Error("Busy"))
      await stage.drain()
      erp.add("order", { total: "110.00", currency_code: "eur" })
      erp.add("order", { total: "109.99", currency_code: "usd" })
      erp.add("payment", { total: "11.00" })
      const link = async (entity, remote_id, accept_difference?) => {
        const path = `/records/${(await stage.recordOf(entity, order.id)).id}/link`
        return (await stage.refusal(path, { remote_id, accept_difference }))?.message
      }
      expect(await link("order", "ORDER-1", true)).toContain("in EUR, and the store in USD")
      expect(await link("order", "ORDER-2")).toContain("a difference of 0.01")
      expect(await link("order", "ORDER-2", true)).toBeUndefined()
      expect(await link("payment", "PAYMENT-1")).toContain("a difference of 99.00")
    })

    it("is not overwritten by whoever registers with its email, until a person vouches", async () => {
      const { erp } = await stage.connectErp()
      erp.add("customer", { email: "known@example.test" })
      const { id } = await registerCustomer(stage.admin, stage.shop, {
        email: "known@example.test",
      })
      await stage.drain()
      await stage.container.resolve(Modules.CUSTOMER).updateCustomers(id, { phone: "555" })
      await stage.drain()
      const record = await stage.record("customer", id)
      expect([record.state, erp.writes]).toEqual(["skipped", []])

      await stage.post(`/records/${record.id}/link`, { remote_id: "CUSTOMER-1" })
      await stage.drain()
      expect(erp.records.customer).toMatchObject([{ document: { phone: "555" } }])
    })
  })
}
