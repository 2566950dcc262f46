import { JobError } from "../../../src"
import type { Stage } from "../support/stage"

export function describeStock(stage: Stage) {
  describe("stock", () => {
    it("subtracts what both sides reserve once, and what only one knows of as well", async () => {
      const { erp, connection } = await stage.connectErp()
      erp.onHand = { "p-book": 80 }
      await stage.place({ items: { BOOK: 29 } })
      await stage.drain()
      await stage.sweep(connection)
      expect(await stage.merchant.level("BOOK")).toEqual({ stocked: 80, available: 51 })

      erp.committedElsewhere = { "p-book": 10 }
      const unsynced = await stage.place({ items: { BOOK: 3, GONE: 1 } })
      await stage.sweep(connection)
      expect(await stage.merchant.level("BOOK")).toEqual({ stocked: 70, available: 38 })

      await stage.merchant.fulfil(unsynced.id, { BOOK: 2 })
      await stage.sweep(connection)
      expect(await stage.merchant.level("BOOK")).toEqual({ stocked: 68, available: 38 })
    })

    it("does not let a stale reading undo a fulfillment", async () => {
      const { erp, connection } = await stage.connectErp()
      erp.onHand = { "p-book": 10 }
      const order = await stage.place({ items: { BOOK: 2 } })
      await stage.drain()
      // The reading says 8 available and the store's 2 reserved, which would make 10 stocked.
      erp.onStockRead = async () => {
        erp.onStockRead = async () => {}
        await stage.unheard(() => stage.merchant.fulfil(order.id, { BOOK: 2 }))
        await stage.post(`/queues/${connection.queue}`, { paused: true })
      }
      await stage.merchant.setStock("BOOK", 11)
      await stage.drain()
      expect(await stage.merchant.level("BOOK")).toEqual({ stocked: 9, available: 9 })

      await stage.post(`/queues/${connection.queue}`, { paused: false })
      await stage.advance(5)
      await stage.sweep(connection)
      expect(await stage.merchant.level("BOOK")).toEqual({ stocked: 8, available: 8 })
    })

    it.each(["down", "paused"])(
      "offers the remote's kits and their components once between them while it is %s",
      async (how) => {
        const { erp, connection } = await stage.connectErp()
        erp.kits = { "p-mug": { "p-book": 2 }, "p-shirt": { "p-book": 5 } }
        erp.onHand = { "p-book": 40 }
        await stage.place({ items: { BOOK: 10 } })
        await stage.sweep(connection)
        await stage.advance(5)
        await stage.sweep(connection)
        const offered = () =>
          Promise.all(
            ["BOOK", "MUG", "SHIRT"].map(
              async (sku) => (await stage.merchant.level(sku)).available,
            ),
          )
        expect(await offered()).toEqual([30, 15, 6])

        const queue = `/queues/${connection.queue}`
        const refuse = () => Promise.reject(new JobError("network", "The socket closed"))
        if (how === "down") erp.before = erp.beforeStockRead = refuse
        else await stage.post(queue, { paused: true })
        await stage.place({ items: { MUG: 4 } })
        await stage.sweep(connection)
        expect(await offered()).toEqual([22, 11, 4])
        await stage.place({ items: { BOOK: 13 } })
        await stage.sweep(connection)
        await stage.sweep(connection)
        expect(await offered()).toEqual([9, 4, 1])

        // Only a new reading raises a level.
        await stage.merchant.setStock("SHIRT", 0)
        await stage.sweep(connection)
        expect(await offered()).toEqual([9, 4, 0])
        erp.before = erp.beforeStockRead = async () => {}
        await stage.post(queue, { paused: false })
        for (let round = 0; round < 2; round++) {
          await stage.advance(3600)
          await stage.sweep(connection)
        }
        expect(await offered()).toEqual([9, 4, 1])
      },
    )

    async function connectWithKit() {
      const { erp, connection } = await stage.connectErp({ switches: { order: false } })
      Object.assign(erp, { kits: { "p-mug": { "p-book": 2 } }, onHand: { "p-book": 40 } })
      await stage.sweep(connection)
      return { erp, connection }
    }
    const setRecord = (sku, columns) =>
      stage.sql(`update queue_hub_record set ${columns} where reference = ?`, [sku])

    it("does not undo a poll's reading of an item whose own job has failed", async () => {
      const { erp, connection } = await connectWithKit()
      await stage.place({ items: { MUG: 1 } })
      await stage.sweep(connection)
      await setRecord("BOOK", "state = 'failed'")
      erp.onHand = { "p-book": 100 }
      await stage.advance(60)
      await stage.unheard(() => stage.sweep(connection))
      expect((await stage.merchant.level("BOOK")).available).toBe(98)
      await stage.unheard(() => stage.post(`/connections/${connection.id}/sweep`))
      expect((await stage.merchant.level("BOOK")).available).toBe(98)
    })

    it("frees all of a kit's components when its cancelled sale is first seen through one of them", async () => {
      const { erp, connection } = await stage.connectErp({ switches: { order: false } })
      erp.kits = { "p-shirt": { "p-book": 1, "p-mug": 1 } }
      erp.onHand = { "p-book": 10, "p-mug": 10 }
      const order = await stage.place({ items: { SHIRT: 1, BOOK: 1 } })
      await stage.sweep(connection)
      await stage.advance(5)
      await stage.sweep(connection)
      expect((await stage.merchant.level("MUG")).available).toBe(9)

      await stage.unheard(() => stage.admin.post(`/admin/orders/${order.id}/cancel`))
      await stage.merchant.setStock("BOOK", 50)
      await stage.drain()
      expect((await stage.merchant.level("MUG")).available).toBe(10)
    })

    it("keeps no share for a SKU that was set to done, when it lowers by old figures", async () => {
      const { connection } = await connectWithKit()
      const mapping = { kind: "sku", key: "SHIRT", remote_id: "p-book" }
      await stage.post(`/connections/${connection.id}/mappings`, mapping)
      await stage.sweep(connection)
      expect((await stage.merchant.level("BOOK")).available).toBe(20)
      await setRecord("SHIRT", "state = 'skipped', skipped_by = 'user_1'")
      await stage.advance(60)
      await stage.sweep(connection)

      await stage.post(`/queues/${connection.queue}`, { paused: true })
      await stage.place({ items: { MUG: 1 } })
      await stage.sweep(connection)
      expect((await stage.merchant.level("BOOK")).available).toBe(38)
    })

    it("does not lower a kit by old figures at a location that another connection has taken over", async () => {
      const { connection } = await connectWithKit()
      await stage.post(`/queues/${connection.queue}`, { paused: true })
      await stage.post(`/connections/${connection.id}`, { switches: { inventory: false } })
      const next = await stage.connectErp({ name: "Next" })
      next.erp.onHand = { "p-book": 100, "p-mug": 100 }
      await stage.sweep(next.connection)
      await stage.post(`/connections/${connection.id}`, { switches: { inventory: true } })

      await stage.place({ items: { BOOK: 10 } })
      await stage.heard()
      await stage.post(`/connections/${connection.id}/sweep`)
      expect((await stage.merchant.level("MUG")).available).toBe(100)
    })

    it("does not resell the goods of an order that only the remote has cancelled", async () => {
      const { erp, connection } = await stage.connectErp()
      erp.onHand = { "p-book": 10 }
      const order = await stage.place({ items: { BOOK: 4 } })
      await stage.drain()
      for (const status of ["void", "open"]) {
        erp.setStatus(erp.order(order.id), status)
        await stage.sweep(connection)
        expect(await stage.merchant.level("BOOK")).toEqual({ stocked: 10, available: 6 })
      }
    })

    it.each(["of another channel", "that was skipped"])(
      "does not resell what left for an order %s",
      async (which) => {
        const isSkipped = which === "that was skipped"
        const { sales_channel } = (
          await stage.admin.post("/admin/sales-channels", { name: "Trade" })
        ).data
        const { erp, connection } = await stage.connectErp(
          isSkipped ? {} : { sales_channel_ids: [sales_channel.id] },
        )
        erp.onHand = { "p-book": 10 }
        const order = await stage.place({ items: { BOOK: 4, GONE: 1 } })
        await stage.sweep(connection)
        if (isSkipped) await stage.resolve("skip", (await stage.problems())[0])
        await stage.merchant.fulfil(order.id, { BOOK: 4 })
        await stage.sweep(connection)
        expect(await stage.merchant.level("BOOK")).toEqual({ stocked: 6, available: 6 })
        const problems = await stage.problems()
        expect(problems).toMatchObject([{ cause: "goods left for an order that is not sent" }])

        erp.onHand = { "p-book": 6 }
        await stage.resolve("skip", problems[0])
        await stage.sweep(connection)
        expect([await stage.merchant.level("BOOK"), erp.records.order]).toEqual([
          { stocked: 6, available: 6 },
          [],
        ])
      },
    )

    /** Ships 4 of 10 books for an order from a channel that the connection does not take. */
    async function shipUnsentOrder(options = {}) {
      const { sales_channel } = (await stage.admin.post("/admin/sales-channels", { name: "Trade" }))
        .data
      const { erp, connection } = await stage.connectErp({ sales_channel_ids: [sales_channel.id] })
      erp.onHand = { "p-book": 10 }
      await stage.sweep(connection)
      const order = await stage.place({ items: { BOOK: 4 }, ...options })
      await stage.merchant.ship(order.id, { BOOK: 4 })
      await stage.sweep(connection)
      const problems = await stage.problems()
      expect(problems).toMatchObject([{ cause: "goods left for an order that is not sent" }])
      return { erp, connection, order, problem: problems[0] }
    }

    it.each([
      ["under Problems", (problem) => stage.resolve("skip", problem)],
      [
        "on the Jobs page",
        ({ samples }) => stage.post("/jobs/actions", { action: "skip", ids: [samples[0].job_id] }),
      ],
    ])(
      "stops holding goods back once their fulfillment is set to done %s",
      async (_, setToDone) => {
        const { erp, connection, problem } = await shipUnsentOrder()
        erp.onHand = { "p-book": 6 }
        await stage.sweep(connection)
        expect((await stage.merchant.level("BOOK")).stocked).toBe(2)

        erp.listsChangedStock = false
        await setToDone(problem)
        await stage.sweep(connection)
        expect([await stage.problems(), (await stage.merchant.level("BOOK")).stocked]).toEqual([
          [],
          6,
        ])
      },
    )

    it("does not send an order whose goods a person has taken off the remote's stock", async () => {
      const { erp, connection, order, problem } = await shipUnsentOrder()
      await stage.resolve("skip", problem)
      await stage.post(`/connections/${connection.id}`, { sales_channel_ids: null })
      await stage.sweep(connection)
      const [refusal] = await stage.problems()
      expect([refusal?.cause, erp.records.order]).toEqual([
        expect.stringContaining("would ship it again"),
        [],
      ])

      await stage.post(`/records/${(await stage.recordOf("fulfillment", order.id)).id}/retry`)
      await stage.resolve("retry", refusal)
      await stage.sweep(connection)
      expect([erp.records.shipment.length, await stage.problems()]).toEqual([1, []])
    })

    it("links each older order that holds goods, unless a person has dealt with some of them", async () => {
      const [open, begun] = [
        await stage.place({ items: { BOOK: 2 }, country: "ca" }),
        await stage.place({ items: { BOOK: 2 }, country: "ca" }),
      ]
      await stage.heard()
      const { erp, connection } = await stage.connectErp()
      Object.assign(erp, { onHand: { "p-book": 10 }, listsChangedStock: false })
      await stage.sweep(connection)
      await stage.merchant.ship(begun.id, { BOOK: 1 })
      await stage.sweep(connection)
      await stage.resolve("skip", (await stage.problems())[0])
      await stage.sweep(connection)

      for (const { display_id } of [open, begun]) {
        const lines = [{ product_id: "p-book", quantity: display_id === open.display_id ? 2 : 0 }]
        erp.add("order", { reference: String(display_id), total: "44.00", lines })
      }
      await stage.advance(86_400)
      await stage.sweep(connection)
      expect([
        (await stage.record("order", open.id))?.link,
        await stage.record("order", begun.id),
        await stage.merchant.level("BOOK"),
      ]).toEqual(["adopted", undefined, { stocked: 10, available: 7 }])
    })

    it("frees the goods of an older order that the remote shipped long ago, and buys no label for them", async () => {
      const order = await stage.place({ items: { BOOK: 2 }, country: "ca" })
      await stage.heard()
      const { erp, connection } = await stage.connectErp()
      erp.onHand = { "p-book": 10 }
      const lines = [{ product_id: "p-book", quantity: 2 }]
      const theirs = erp.add("order", {
        reference: String(order.display_id),
        total: "44.00",
        lines,
      })
      erp.ship(theirs, { BOOK: 2 }, ["T1"]).shipped_at = new Date(order.created_at).toISOString()
      const provider = stage.container.resolve("fulfillment").fulfillmentProviderService_
      const asked = jest.spyOn(provider, "createFulfillment")
      await stage.sweep(connection)
      await stage.sweep(connection)
      const labelsBought = asked.mock.calls.length
      asked.mockRestore()
      const { fulfillments } = await stage.merchant.read(order.id)
      expect([fulfillments, labelsBought, await stage.merchant.level("BOOK")]).toMatchObject([
        [{ labels: [{ tracking_number: "T1" }] }],
        0,
        { stocked: 8, available: 8 },
      ])
    })

    it("asks once for all the older goods that an earlier start date takes, and anew for more", async () => {
      const shipBooks = async (BOOK) => {
        const order = await stage.place({ items: { BOOK, MUG: 1 } })
        await stage.merchant.ship(order.id, { BOOK, MUG: 1 })
        return order
      }
      const oldest = await shipBooks(1)
      const start_date = new Date().toISOString()
      for (const books of [2, 3]) await shipBooks(books)
      await stage.heard()
      const { erp, connection } = await stage.connectErp()
      erp.onHand = { "p-book": 10 }
      await stage.sweep(connection)
      async function answerAfter(change) {
        await change
        await stage.sweep(connection)
        await stage.advance(60)
        await stage.sweep(connection)
        const [problem, ...others] = await stage.problems()
        const held = (await stage.merchant.level("BOOK")).stocked
        await stage.resolve("skip", problem)
        await stage.sweep(connection)
        const { stocked } = await stage.merchant.level("BOOK")
        return [problem.count + others.length, problem.samples[0].message, held, stocked]
      }
      expect(
        await answerAfter(stage.post(`/connections/${connection.id}`, { start_date })),
      ).toEqual([1, expect.stringMatching(/: BOOK by 5$/), 10, 5])
      const anyway = { entity: "order", local_id: oldest.id, backfill: true }
      expect(await answerAfter(stage.post("/records/sync", anyway))).toEqual([
        1,
        expect.stringMatching(/: BOOK by 1$/),
        5,
        4,
      ])
    })

    it("sends the goods that left with their order, though an erased name is a word of their problem", async () => {
      const email = "an@example.test"
      const { erp, connection, order } = await shipUnsentOrder({
        email,
        address: { first_name: "An" },
      })
      await stage.post("/erasures", { email })
      await stage.post(`/connections/${connection.id}`, { sales_channel_ids: null })
      await stage.sweep(connection)
      const { id } = erp.order(order.id)
      expect([erp.records.shipment, await stage.problems()]).toMatchObject([
        [{ order_id: id, lines: [{ quantity: 4 }] }],
        [],
      ])
    })

    it.each(["while a page is read", "between two pages"])(
      "follows a mapping that changes during a full refresh, %s",
      async (when) => {
        const fillers = Array.from({ length: 110 }, (_, n) => ({ sku: `FILLER-${n}` }))
        await stage.unheard(() =>
          stage.container.resolve("inventory").createInventoryItems(fillers),
        )
        const { erp, connection } = await stage.connectErp()
        Object.assign(erp, { onHand: { "p-mug": 4, "p-other": 6 }, listsChangedStock: false })
        const pause = (paused) => stage.post(`/queues/${connection.queue}`, { paused })
        async function mapAndSweep() {
          const mapping = { kind: "sku", key: "GONE", remote_id: "p-other" }
          await stage.post(`/connections/${connection.id}/mappings`, mapping)
          await stage.post(`/connections/${connection.id}/sweep`)
        }
        const isBetween = when === "between two pages"
        // The store's own four items are on the first page.
        erp.onStockRead = async () => {
          erp.onStockRead = async () => {}
          await (isBetween ? pause(true) : mapAndSweep())
        }
        await stage.sweep(connection)
        expect((await stage.merchant.level("MUG")).stocked).toBe(4)
        if (isBetween) {
          await mapAndSweep()
          await pause(false)
          await stage.drain()
        }

        await stage.sweep(connection)
        expect((await stage.merchant.level("GONE")).stocked).toBe(6)
      },
    )

    it("is left alone by a job that was waiting when its switch was turned off", async () => {
      const first = await stage.connectErp()
      first.erp.onHand = { "p-mug": 4 }
      await stage.sweep(first.connection)
      await stage.merchant.setStock("MUG", 7)
      await stage.heard()
      expect(await stage.jobs({ type: ["sync.inventory"], status: ["pending"] })).toHaveLength(1)
      await stage.post(`/connections/${first.connection.id}`, { switches: { inventory: false } })
      await stage.drain()
      const afterTheJob = (await stage.merchant.level("MUG")).stocked

      const second = await stage.connectErp()
      second.erp.onHand = { "p-mug": 99 }
      await stage.sweep(second.connection)
      expect([afterTheJob, (await stage.merchant.level("MUG")).stocked]).toEqual([7, 99])
    })

    it("leaves a missing SKU as it is, and follows its mapping", async () => {
      const { erp, connection } = await stage.connectErp()
      erp.onHand = { "p-mug": 4 }
      await stage.sweep(connection)
      const levels = () =>
        Promise.all(
          ["MUG", "BOOK", "GONE"].map(async (sku) => (await stage.merchant.level(sku)).stocked),
        )
      expect([await levels(), await stage.problems()]).toEqual([[4, 10_000, 10_000], []])
      expect(
        await stage.record("inventory", stage.shop.items.GONE.inventory_item_id),
      ).toMatchObject({
        state: "skipped",
        skip_reason: expect.stringContaining('no stock of SKU "GONE"'),
      })

      erp.onHand["p-other"] = 6
      await stage.post(`/connections/${connection.id}/mappings`, {
        kind: "sku",
        key: "GONE",
        remote_id: "p-other",
      })
      await stage.sweep(connection)
      expect(await levels()).toEqual([4, 10_000, 6])
    })

    it("takes a location's stock from one connection, and passes it on to a webhook", async () => {
      const first = await stage.connectErp()
      first.erp.onHand = { "p-mug": 4 }
      const { sent } = await stage.connectWebhook()
      await stage.sweep(first.connection)
      const second = await stage.connectErp()
      second.erp.onHand = { "p-mug": 99 }
      await stage.sweep(second.connection)
      expect(sent("inventory.updated")).toMatchObject([
        { sku: "MUG", levels: [{ stocked_quantity: 4 }] },
      ])

      await stage.post(`/connections/${first.connection.id}`, { switches: { inventory: false } })
      await stage.sweep(second.connection)
      expect((await stage.merchant.level("MUG")).stocked).toBe(99)
    })
  })
}
