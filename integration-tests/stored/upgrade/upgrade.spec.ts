import { openUpgradedStore, sample } from "./upgraded-store"

// make-sample.ts shows how each order came to be as it is. The cases share one store, and each
// touches only its own orders, so any of them can run alone.

const { connections, customers, orders, sales } = sample
const NOTHING = { payment: [], invoice: [], credit: [], refund: [] }
const PAID = { ...NOTHING, payment: ["100.00"] }

let hub
/** What the store showed before any job ran, and what its first sweep and jobs then did. */
let opened, resumed

beforeAll(async () => {
  hub = await openUpgradedStore()
  opened = { ledger: await hub.ledger(), problems: await hub.problems() }
  await hub.goLive()
  resumed = {
    writes: await hub.sync(...Object.keys(connections)),
    problems: await hub.problems(),
    stock: hub.stockMessages(),
  }
}, 300_000)
afterAll(() => hub?.close())

const recordOf = ({ id }, entity = "order") =>
  hub.record(connections.books, entity, { local_id: id })
const partOf = ({ id }, entity) => hub.record(connections.books, entity, { order_id: id })
const importOf = ({ id }) => hub.record(connections.source, "import", { local_id: id })
const customerOf = (order) => recordOf({ id: order.customer_id }, "customer")
const retry = ({ id }) => hub.post(`/records/${id}/retry`)
const setToDone = ({ job_id }) => hub.post("/jobs/actions", { action: "skip", ids: [job_id] })
const syncNow = ({ id }, more = {}) =>
  hub.post("/records/sync", { entity: "order", local_id: id, ...more })
const update = ({ id }, changes) => hub.post(`/connections/${id}`, changes)
const erp = async (account = "books") => (await hub.erps())[account]
const booksOf = async ({ id }, account?) => (await erp(account)).books(id)

async function problemsOf({ id }) {
  const { records } = await hub.get("/records", { order_id: id, state: "failed" })
  return records.map(({ error }) => error.cause)
}

describe("a store that ran e5d9efa and is upgraded", () => {
  it("has each record in the state that it was in", () => {
    expect(opened.ledger).toMatchObject(sample.ledger)
  })

  it("keeps its problems and their fixes, and gains none", async () => {
    // An erasure garbled this one's cause, which an upgrade may mend.
    const { id } = await partOf(orders.goodsLeftForAn, "fulfillment")
    const problems = { ...sample.problems, [id]: { cause: expect.any(String), fix: null } }
    expect(opened.problems).toEqual(problems)
    expect(resumed.problems).toEqual(problems)
  })

  it("sends by itself what was due or unnoticed, and nothing else", async () => {
    expect(resumed.writes).toEqual({
      books: ["customer", "invoice", "order", "payment", "status"],
      hook: ["order.created", "payment.created"],
    })
    expect(resumed.stock.filter(({ sku }) => sku !== "SHIRT")).toEqual([])
    expect(await booksOf(orders.unheard)).toEqual(PAID)
    expect(await booksOf(orders.shippedUnseen)).toEqual({ ...PAID, invoice: ["100.00"] })
  })

  it("repeats a message whose reply was lost, with the same id and body", () => {
    const repeats = hub.receiver.received.filter(({ data }) => data.id === orders.lostReply.id)
    expect(repeats).toMatchObject([sample.unanswered])
  })

  it("writes nothing of settled orders again, even after Sync now", async () => {
    const settled = [orders.shippedByErp, orders.shippedByStore, orders.announced]
    for (const order of [...settled, orders.linked, orders.linkedByHand]) await syncNow(order)
    expect(await hub.sync("books", "hook")).toEqual({})
    for (const order of settled) {
      expect((await hub.merchant.read(order.id)).fulfillments).toHaveLength(1)
      expect(await problemsOf(order)).toEqual([])
    }
  })

  it("sends what a pause held, and catches up with a start date that had moved back", async () => {
    await hub.post(`/queues/${connections.paused.queue}`, { paused: false })
    expect(await hub.sync("paused")).toEqual({
      paused: ["customer", "customer", "order", "order", "payment", "payment"],
    })
    expect(await booksOf(orders.behindPause, "paused")).toEqual(PAID)
    expect(await booksOf(orders.missingBeforeScopeGrew, "paused")).toEqual(PAID)
    const local_id = orders.enteredBeforeScopeGrew.id
    expect(await hub.record(connections.paused, "order", { local_id })).toMatchObject({
      state: "synced",
      remote_id: sample.erps.paused.records.order[0].id,
    })
  })

  describe("with jobs that wait for a dead one", () => {
    it("sends an order and its payment once their customer is retried", async () => {
      await retry(await customerOf(orders.customerToRetry))
      expect(await hub.sync("books")).toEqual({ books: ["customer", "order", "payment"] })
      expect(await booksOf(orders.customerToRetry)).toEqual(PAID)
    })

    it("says why the order cannot go once its customer's job is set to done", async () => {
      const order = orders.customerToSkip
      await setToDone(await customerOf(order))
      expect(await hub.sync("books")).toEqual({})
      expect(await problemsOf(order)).toEqual(["the customer was skipped"])
      expect((await partOf(order, "payment")).state).toBe("pending")
    })

    it("sends a payment once its order is retried", async () => {
      await retry(await recordOf(orders.orderToRetry))
      expect(await hub.sync("books")).toEqual({ books: ["order", "payment"] })
      expect(await booksOf(orders.orderToRetry)).toEqual(PAID)
    })

    it("skips a payment once its order's job is set to done", async () => {
      const order = orders.orderToSkip
      await setToDone(await recordOf(order))
      expect(await hub.sync("books")).toEqual({})
      expect(await problemsOf(order)).toEqual([])
      expect((await partOf(order, "payment")).state).toBe("skipped")
    })
  })

  it("sends an order with an unknown SKU once that is mapped and the problem retried", async () => {
    const { id, queue } = connections.books
    const { cause, fix } = opened.problems[(await recordOf(orders.unknownSku)).id]
    const mapping = { kind: fix.kind, key: fix.key, remote_id: "p-other" }
    await hub.post(`/connections/${id}/mappings`, mapping)
    await hub.post("/problems/actions", { action: "retry", queue, cause })
    expect(await hub.sync("books")).toEqual({ books: ["order", "payment"] })
    expect(await problemsOf(orders.unknownSku)).toEqual([])
  })

  describe("with orders from before the start date", () => {
    it("sends one that could not be linked only when told to send it anyway", async () => {
      await retry(await recordOf(orders.unlinked))
      expect(await hub.sync("books")).toEqual({})
      await syncNow(orders.unlinked, { backfill: true })
      expect(await hub.sync("books")).toEqual({ books: ["customer", "order", "payment", "refund"] })
      expect(await booksOf(orders.unlinked)).toEqual({ ...PAID, refund: ["10.00"] })
      expect(await problemsOf(orders.unlinked)).toEqual([])
    })

    it.each(["linked", "linkedByHand"])(
      "books a later refund and nothing earlier: %s",
      async (name) => {
        await hub.merchant.refund(orders[name].id, 7)
        expect(await hub.sync("books")).toEqual({ books: ["credit", "refund"] })
        const both = ["10.00", "7.00"]
        expect(await booksOf(orders[name])).toEqual({ ...NOTHING, credit: both, refund: both })
      },
    )

    it("sends one that a webhook was assumed to have once the start date moves back", async () => {
      await update(connections.hook, { start_date: "2020-01-01" })
      expect(await hub.sync("hook")).toEqual({ hook: ["order.created", "payment.created"] })
      const { data } = hub.receiver.received.findLast(({ type }) => type === "order.created")
      expect(data.id).toBe(orders.assumed.id)
    })
  })

  describe("with customers that the ERP had already", () => {
    async function editPhone(name) {
      await hub.store.admin.post(`/admin/customers/${customers[name]}`, { phone: "555-0002" })
      return hub.sync("books")
    }

    it.each(["byEmail", "byEmailAndEdited"])(
      "sends no edit if only an email links them: %s",
      async (name) => {
        expect(await editPhone(name)).toEqual({})
        expect((await recordOf({ id: customers[name] }, "customer")).state).toBe("skipped")
      },
    )

    it("sends an edit if a person linked them", async () => {
      expect(await editPhone("byPerson")).toEqual({ books: ["customer"] })
      const theirs = (await erp()).records.customer.find(({ id }) => id === "byPerson")
      expect(theirs.document.phone).toBe("555-0002")
    })
  })

  describe("with changes that were held back", () => {
    it("sends an edit once order sync is on again", async () => {
      await update(connections.off, { switches: { order: true } })
      expect(await hub.sync("off")).toEqual({ off: ["order"] })
      expect((await erp("off")).order(orders.heldEdit.id).total).toBe("80.00")
    })

    it("sends an order that was set to done, and its payment, once it is retried", async () => {
      await retry(await recordOf(orders.setToDone))
      expect(await hub.sync("books")).toEqual({ books: ["order", "payment"] })
      expect(await booksOf(orders.setToDone)).toEqual(PAID)
    })

    it("makes a problem of an edit that follows a skipped one", async () => {
      const order = orders.skippedEdit
      await hub.merchant.edit(order.id, { SHIRT: 3 })
      expect(await hub.sync("books")).toEqual({})
      expect(await problemsOf(order)).toEqual(["a change follows one that was skipped"])
      await retry(await recordOf(order))
      expect(await hub.sync("books")).toEqual({ books: ["order"] })
      expect((await erp()).order(order.id).total).toBe("60.00")
    })
  })

  it("sends an erased customer's order with a stand-in, once the store has shipped it", async () => {
    const order = orders.erased
    await hub.merchant.ship(order.id, { SHIRT: 5 })
    await retry(await recordOf(order))
    expect(await hub.sync("books")).toEqual({
      books: ["customer", "invoice", "order", "payment", "shipment", "status"],
    })
    expect(JSON.stringify(await erp())).not.toContain(order.email)
    expect(await problemsOf(order)).toEqual([])
  })

  describe("with stock from the ERP", () => {
    const count = (product, quantity) =>
      hub.changeErps(({ books }) => (books.onHand[product] = quantity))

    it("still holds the goods of an order that only the ERP has cancelled", async () => {
      expect(await hub.merchant.level("BOOK")).toEqual({ stocked: 10, available: 6 })
      await count("p-book", 12)
      expect(await hub.sync("books")).toEqual({})
      expect(await hub.merchant.level("BOOK")).toEqual({ stocked: 12, available: 8 })
    })

    it("takes a new level, and passes it on to the webhook once", async () => {
      await count("p-mug", 9)
      await hub.sync("books")
      await hub.sync("hook")
      const messages = hub.stockMessages().filter(({ sku }) => sku === "MUG")
      expect(messages).toHaveLength(1)
      expect(messages[0].levels).toContainEqual(expect.objectContaining({ stocked_quantity: 9 }))
    })
  })

  describe("with imports", () => {
    async function timesImported({ email }) {
      const params = { fields: "email", limit: 100 }
      const { data } = await hub.store.admin.get("/admin/orders", { params })
      return data.orders.filter((order) => order.email === email).length
    }

    it("imports no order twice", async () => {
      await retry(await importOf(sales.imported))
      await hub.sync("source")
      expect(await timesImported(sales.imported)).toBe(1)
    })

    it("imports an order that a check had stopped only once that is waived", async () => {
      const record = await importOf(sales.stopped)
      await retry(record)
      await hub.sync("source")
      expect(await timesImported(sales.stopped)).toBe(0)
      await hub.post(`/records/${record.id}/waive`, { check: "same-address" })
      await hub.sync("source")
      expect(await timesImported(sales.stopped)).toBe(1)
    })

    it("remembers a waiver", async () => {
      const mapping = { kind: "payment_method", key: "barter", remote_id: "pp_system_default" }
      await hub.post(`/connections/${connections.source.id}/mappings`, mapping)
      await retry(await importOf(sales.waived))
      await hub.sync("source")
      expect(await timesImported(sales.waived)).toBe(1)
    })

    it("ends a held order for good when its buyer is erased", async () => {
      await hub.post("/erasures", { email: sales.held.email })
      expect((await importOf(sales.held)).state).toBe("skipped")
      await retry(await importOf(sales.held))
      await hub.sync("source")
      expect(await importOf(sales.held)).toMatchObject({ state: "skipped", order_id: null })
    })
  })

  describe("with goods that left for an order that was set to done", () => {
    async function expectShipmentToFollow(order) {
      await retry(await recordOf(order))
      const writes = await hub.sync("books")
      expect(await problemsOf(order)).toEqual([])
      expect(writes).toEqual({ books: ["invoice", "order", "shipment", "status"] })
    }

    it("sends the shipment once the order is sent", () => expectShipmentToFollow(orders.goodsLeft))

    it('does so too where erasing a customer named "An" had garbled the cause', () =>
      expectShipmentToFollow(orders.goodsLeftForAn))
  })
})
