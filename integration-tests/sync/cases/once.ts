import { registerCustomer } from "../../../demo/checkout"
import { JobError } from "../../../src"
import type { Stage } from "../support/stage"

/** A fault that strikes the first write of each of these kinds. */
function firstTime(kinds, fault) {
  const left = new Set(kinds)
  return async (kind, record) => left.delete(kind) && fault(record)
}

const dropReply = () => {
  throw new JobError("network", "The socket closed")
}

export function describeOnce(stage: Stage) {
  describe("once", () => {
    async function retryAll(times) {
      for (let round = 0; round < times; round++) {
        await stage.advance(10)
        await stage.drain()
      }
    }

    it("books each document once though the first reply to each is lost", async () => {
      const { erp } = await stage.connectErp()
      erp.after = firstTime(Object.keys(erp.records), dropReply)
      const order = await stage.placePaid({ items: { BOOK: 5 }, country: "ca" })
      await stage.merchant.ship(order.id, { BOOK: 5 })
      await stage.merchant.refund(order.id, 11)
      await retryAll(7)

      expect(Object.values(erp.records).map(({ length }) => length)).toEqual([1, 1, 1, 1, 1, 1, 1])
      expect(await stage.record("order", order.id)).toMatchObject({
        state: "synced",
        remote_id: erp.order(order.id).id,
      })
      expect((await stage.get("/records", { state: "pending,failed" })).records).toEqual([])
      expect(erp.settled.at(-1)).toMatchObject({
        payments: [{}],
        invoices: [{}],
        credits: [{}],
        refunds: [{}],
      })
    })

    it("is not done while the remote answers with a fault, whether or not it saved", async () => {
      const { erp } = await stage.connectErp()
      const fault = () => Promise.reject(new Error("The server answered 200 with an error"))
      erp.before = firstTime(["order"], fault)
      erp.after = firstTime(["order"], fault)
      const order = await stage.place()
      for (const saved of [0, 1]) {
        await stage.drain()
        expect(erp.records.order).toHaveLength(saved)
        expect(await stage.record("order", order.id)).toMatchObject({
          state: "pending",
          error: { kind: "unknown" },
        })
        await stage.advance(3600)
      }
      await stage.drain()
      expect(erp.records.order).toHaveLength(1)
      expect(await stage.record("order", order.id)).toMatchObject({ state: "synced", error: null })
    })

    it("makes one customer for ten orders of a new guest, and for the account with that email", async () => {
      const { erp } = await stage.connectErp()
      erp.before = () => new Promise((resolve) => setTimeout(resolve, 20))
      const email = "new@example.test"
      await stage.place({ email })
      await registerCustomer(stage.admin, stage.shop, { email: "New@example.test" })
      await Promise.all(Array.from({ length: 9 }, () => stage.place({ email })))
      await stage.drain()
      expect(erp.records.customer).toHaveLength(1)
      expect(erp.records.order.map(({ customer_id }) => customer_id)).toEqual(
        Array(10).fill(erp.records.customer[0].id),
      )
    })

    it("links a customer that the remote has by email, and writes nothing over it", async () => {
      const { erp } = await stage.connectErp()
      const known = erp.add("customer", { email: "Buyer@example.test" })
      const order = await stage.place()
      await stage.drain()
      expect(erp.order(order.id).customer_id).toBe(known.id)
      expect(erp.writes).toEqual(["order"])
    })

    it("keeps a refund waiting for its order, at no cost in attempts", async () => {
      const { erp } = await stage.connectErp()
      erp.before = firstTime(["order"], () => Promise.reject(new Error("Busy")))
      const order = await stage.placePaid()
      await stage.merchant.refund(order.id, 5)
      await stage.drain()
      expect(await stage.jobs({ type: ["sync.refund"] })).toMatchObject([
        { status: "pending", attempts: 0 },
      ])

      await stage.advance(400)
      await stage.drain()
      expect(erp.writes).toEqual(["customer", "order", "payment", "refund"])
    })

    it("counts an order that waited for its customer as one success in the runs", async () => {
      // With customer sync off, the customer gets a job only when the order asks for it.
      const { erp, connection } = await stage.connectErp({ switches: { customer: false } })
      await stage.place()
      await stage.drain()
      expect(erp.writes).toEqual(["customer", "order"])
      const { runs } = await stage.get("/runs", { queue: connection.queue })
      const completed = await stage.jobs({ queue: [connection.queue], status: ["completed"] })
      expect(runs.reduce((sum, { succeeded }) => sum + succeeded, 0)).toBe(completed.length)
    })

    it("sends a cancellation though the order's refund has failed", async () => {
      const { erp } = await stage.connectErp()
      erp.before = async (kind) =>
        kind === "refund" && Promise.reject(new JobError("validation", "The period is closed"))
      const order = await stage.placePaid()
      await stage.merchant.refund(order.id, 5)
      await stage.drain()
      await stage.admin.post(`/admin/orders/${order.id}/cancel`)
      await stage.drain()
      expect(erp.order(order.id).status).toBe("void")
      expect(await stage.problems()).toMatchObject([{ cause: "The period is closed", count: 2 }])
    })

    it("loses nothing to a revoked key, and resumes on a new one", async () => {
      const { erp, connection } = await stage.connectErp()
      erp.key = "the-second-key"
      const order = await stage.placePaid()
      await stage.drain()
      await stage.advance(4 * 3600)
      await stage.drain()
      const jobs = await stage.jobs({ queue: [connection.queue] })
      expect(jobs.filter(({ status, attempts }) => status !== "pending" || attempts > 0)).toEqual(
        [],
      )
      expect(JSON.stringify([jobs, await stage.get("/queues")])).not.toContain("the-erp-key")

      await stage.post(`/connections/${connection.id}`, { config: { api_key: erp.key } })
      await stage.drain()
      expect(erp.books(order.id).payment).toEqual(["27.20"])
    })
  })
}
