import { drainJobs } from "../../../src/testing/queue"
import { JobError, registerJobType } from "../../../src"
import type { Stage } from "../support/stage"

const printLabel = registerJobType({
  name: "labels.print",
  handler() {
    throw new JobError("validation", "The printer has no paper", { remedy: "Add paper." })
  },
})

export function describeProblems(stage: Stage) {
  describe("problems", () => {
    const act = async (action, relation_id) =>
      stage.post("/jobs/actions", { action, filter: { relation_id: [relation_id] } })

    it("stops only an unknown SKU's orders, under one cause that a mapping and a retry clear", async () => {
      const { erp, connection } = await stage.connectErp()
      await stage.placePaid({ items: { GONE: 1, MUG: 1 } })
      await stage.place({ items: { GONE: 2 } })
      await stage.place({ items: { MUG: 1 } })
      await stage.drain()
      expect(erp.records.order).toHaveLength(1)
      const problems = await stage.problems()
      expect(problems).toMatchObject([
        {
          cause: 'unknown SKU "GONE"',
          count: 2,
          connection: { name: "Books" },
          types: ["sync.order"],
          remedy: expect.stringContaining("Map it"),
          fix: { type: "map", kind: "sku", key: "GONE" },
          samples: [{ item_type: "order" }, { item_type: "order" }],
        },
      ])
      expect((await stage.get("/problems", { type: "sync.refund" })).count).toBe(0)
      expect((await stage.get("/problems", { "failed_at[$lt]": "2020-01-01" })).count).toBe(0)

      await stage.post(`/connections/${connection.id}/mappings`, {
        kind: "sku",
        key: "GONE",
        remote_id: "p-book",
      })
      expect(await stage.resolve("retry", problems[0])).toEqual({ count: 2 })
      expect(await stage.problems()).toEqual([])
      await stage.drain()
      expect([erp.records.order.length, erp.records.payment.length]).toEqual([3, 1])
    })

    it("caches look-ups, but never against a fix in the remote", async () => {
      const { erp } = await stage.connectErp({ switches: { inventory: false } })
      await stage.place()
      await stage.drain()
      await stage.place()
      await stage.drain()
      expect(erp.lookups).toBe(1)

      erp.products.SHIRT = "p-new"
      erp.before = async (kind) =>
        kind === "order" &&
        erp.lookups === 1 &&
        Promise.reject(new JobError("validation", "The product is archived"))
      const order = await stage.place()
      await stage.drain()
      expect(erp.order(order.id).lines).toMatchObject([{ product_id: "p-new" }])
      expect(await stage.problems()).toEqual([])
    })

    it("says so when the remote cannot take an edit, and passes a long address on whole", async () => {
      const { erp } = await stage.connectErp()
      const order = await stage.placePaid()
      await stage.drain()
      erp.before = async (kind, { document }) => {
        const { length } = document.shipping_address?.address_1 ?? ""
        if (length > 140) throw new JobError("validation", `address_1 has ${length} characters`)
      }
      await stage.admin.post(`/admin/orders/${order.id}`, {
        shipping_address: { address_1: "x".repeat(255) },
      })
      await stage.drain()
      const [problem] = await stage.problems()
      expect(problem.cause).toBe("address_1 has 255 characters")

      // Skipping the edit stops neither the shipment nor its invoice.
      await stage.merchant.ship(order.id, { SHIRT: 1 })
      await stage.drain()
      await stage.resolve("skip", problem)
      await stage.drain()
      await stage.merchant.refund(order.id, 1)
      await stage.drain()
      expect(erp.books(order.id)).toMatchObject({
        invoice: ["27.20"],
        credit: ["1.00"],
        refund: ["1.00"],
      })
      expect([erp.records.shipment.length, await stage.problems()]).toEqual([1, []])
    })

    it.each(["delete", "archive"])(
      "keeps a record among the problems if someone should %s its job",
      async (action) => {
        const { erp, connection } = await stage.connectErp()
        const order = await stage.place()
        await stage.heard()
        await act(action, order.id)
        await stage.sweep(connection)
        const [problem] = await stage.problems()
        expect([problem.cause, erp.records.order]).toEqual([
          "the job was removed before it finished",
          [],
        ])

        await stage.resolve("retry", problem)
        await stage.drain()
        expect(await stage.record("order", order.id)).toMatchObject({ state: "synced" })
      },
    )

    it("lets only a person revive a skipped order, and its payment with it", async () => {
      const { erp, connection } = await stage.connectErp()
      const order = await stage.placePaid({ items: { GONE: 1 } })
      await stage.drain()
      await act("skip", order.id)
      erp.products.GONE = "p-gone"
      await stage.admin.post(`/admin/orders/${order.id}`, { metadata: { note: "changed" } })
      await stage.sweep(connection)
      expect(await stage.recordOf("payment", order.id)).toMatchObject({
        state: "skipped",
        skip_reason: "Its order was skipped",
      })
      expect([erp.records.order, await stage.problems()]).toEqual([[], []])

      await stage.post(`/records/${(await stage.record("order", order.id)).id}/retry`)
      await stage.drain()
      expect(erp.writes).toEqual(["customer", "order", "payment"])
    })

    it("takes the first of several customers with one email, until a person links another", async () => {
      const { erp } = await stage.connectErp()
      const [first, second] = [1, 2].map(() => erp.add("customer", { email: "buyer@example.test" }))
      const order = await stage.place()
      await stage.drain()
      expect([erp.order(order.id).customer_id, await stage.problems()]).toEqual([first.id, []])
      const link = `/records/${(await stage.recordOf("customer")).id}/link`
      expect(await stage.refusal(link, { remote_id: "CUSTOMER-9" })).toMatchObject({
        status: 400,
        message: expect.stringContaining("no matches"),
      })

      await stage.post(link, { remote_id: " CUSTOMER-2 " })
      const next = await stage.place()
      await stage.drain()
      expect([erp.order(next.id).customer_id, erp.writes]).toEqual([second.id, ["order", "order"]])
    })

    it("lists another app's dead jobs, and skips them as a group", async () => {
      await printLabel.enqueueMany(stage.container, [
        { payload: 1 },
        { payload: 2, reference: "1042" },
      ])
      await drainJobs(stage.container, { queue: "labels" })
      const [problem] = await stage.problems()
      expect(problem).toMatchObject({
        queue: "labels",
        connection: null,
        count: 2,
        remedy: "Add paper.",
        samples: [{ reference: "1042" }, {}],
      })
      expect(await stage.resolve("skip", problem)).toEqual({ count: 2 })
      expect(await stage.problems()).toEqual([])
    })
  })
}
