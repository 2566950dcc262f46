import { capturePayment } from "../../../demo/checkout"
import { enqueueJob } from "../../../src"
import { drainJobs } from "../../../src/testing/queue"
import { netsuiteStaff } from "../../netsuite/staff"
import type { Stage } from "../../sync/support/stage"
import { day, linesOf, useBooks } from "../support"

export function describeSharedBooks(stage: Stage) {
  describe("a reconciliation of books that staff work in too", () => {
    const books = useBooks(stage)
    const staff = netsuiteStaff(() => books.netsuite)
    const reconcile = (connection, period?) => books.run("reconciliation", connection, period)
    const billTotalsOf = ({ bill_totals }) =>
      bill_totals.map(({ entity, store, remote }) =>
        [entity, ...[store, remote].flatMap(({ count, amount, tax }) => [count, amount, tax])].join(
          " ",
        ),
      )
    const there = (order) => books.held(order)[0]
    const invoiceOf = (order) => books.netsuite.db.madeFrom("invoice", there(order).id)[0]

    // 20.00 a unit, with 10% tax and free shipping.
    async function place(units, { paid = false, shipped = 0 } = {}) {
      const order = await stage.place({ items: { BOOK: units }, country: "ca" })
      if (paid) await capturePayment(stage.admin, order.id)
      if (shipped) await stage.merchant.ship(order.id, { BOOK: shipped })
      await stage.drain()
      return order
    }
    async function followStaff({ id }) {
      await stage.post(`/connections/${id}/sweep`)
      await stage.drain()
    }
    beforeEach(() => books.netsuite.staff.setStock("BOOK", 100))

    it("lists the payments, credit notes and refunds that staff added, whatever their memo", async () => {
      const connection = await books.connect()
      const paidTwice = await place(1, { paid: true })
      const creditedTwice = await place(2, { paid: true, shipped: 2 })
      const paidThere = await place(3, { shipped: 3 })
      await stage.merchant.refund(creditedTwice.id, 22)
      await stage.drain()
      const clean = await reconcile(connection)
      expect(clean).toMatchObject({ agrees: true, findings: [] })

      await staff.takePayment(there(paidTwice), "22.00")
      const note = await staff.credit(there(creditedTwice), { BOOK: 1 })
      await staff.payOut(there(creditedTwice), "5.00")
      await staff.takePayment(there(paidThere), "66.00")
      const report = await reconcile(connection)
      expect(linesOf(report)).toEqual([
        [paidTwice.display_id, "payment", "duplicated", "NetSuite has it more than once"],
        [creditedTwice.display_id, "credit", "duplicated", "NetSuite has it more than once"],
        [creditedTwice.display_id, "refund", "different", "only NetSuite has it"],
        [paidThere.display_id, "payment", "different", "only NetSuite has it"],
      ])
      expect(report.findings[1].remote).toMatchObject({ number: note.number, amount: "22.00" })
      expect(billTotalsOf(report)).toEqual([
        "invoice 2 110.00 10.00 2 110.00 10.00",
        "credit 1 22.00 2.00 2 44.00 4.00",
      ])
    })

    it("lists an invoice that is gone, of another amount or of another tax", async () => {
      const connection = await books.connect()
      const { db } = books.netsuite
      const orders = []
      for (const units of [1, 2, 3]) orders.push(await place(units, { shipped: units }))
      const [gone, raised, untaxed] = orders.map(invoiceOf)
      db.remove(gone.id)
      db.save({ ...raised, total: 4401 })
      const lines = untaxed.lines.map((line) => ({
        ...line,
        amount: line.quantity === 3 ? 6600 : 0,
      }))
      db.save({ ...untaxed, taxTotal: 0, taxDetails: [], lines })

      const report = await reconcile(connection)
      expect(linesOf(report)).toEqual([
        [orders[0].display_id, "invoice", "missing", "NetSuite no longer has it on the order"],
        [orders[1].display_id, "invoice", "different", "the amount differs"],
        [
          orders[2].display_id,
          "order",
          "different",
          "the invoiced tax, less credit notes, differs",
        ],
      ])
      expect(report.findings[2]).toMatchObject({ amount: "6.00", remote: { amount: "0.00" } })
    })

    it("finds nothing wrong with what was adopted, or invoiced by staff before it shipped", async () => {
      const connection = await books.connect()
      const [paid, begun, early] = [await place(1), await place(3), await place(2)]
      await staff.takePayment(there(paid), "22.00")
      await capturePayment(stage.admin, paid.id)
      for (const [order, BOOK] of [
        [begun, 3],
        [early, 2],
      ]) {
        books.netsuite.staff.ship(String(order.display_id), { BOOK })
        await staff.invoice(there(order), { BOOK: 1 })
      }
      await stage.drain()
      expect(await reconcile(connection)).toMatchObject({ agrees: true, findings: [] })

      await staff.invoice(there(early))
      await followStaff(connection)
      expect((await staff.documentsOf(there(begun))).invoices).toEqual(["22.00", "44.00"])
      const report = await reconcile(connection)
      expect(report).toMatchObject({ agrees: true, findings: [] })
      expect(billTotalsOf(report)).toEqual(["invoice 2 110.00 10.00 4 110.00 10.00"])

      books.netsuite.db.remove(invoiceOf(begun).id)
      expect((await reconcile(connection)).findings).toMatchObject([
        {
          reason: "the invoiced total, less credit notes, differs",
          amount: "66.00",
          remote: { amount: "44.00" },
        },
      ])
    })

    it("shows a difference that a person has linked or set to done, and does not count it", async () => {
      const connection = await books.connect()
      const [linked, done] = [await place(1), await place(1)]
      const credited = await place(1, { paid: true, shipped: 1 })
      const deposit = await staff.takePayment(there(linked), "21.00")
      await staff.takePayment(there(done), "20.00")
      await staff.credit(there(credited))
      for (const { id } of [linked, done]) await capturePayment(stage.admin, id)
      await stage.drain()
      await followStaff(connection)
      const failed = "the amount differs; it failed, and is among the problems"
      expect(linesOf(await reconcile(connection))).toEqual([
        [linked.display_id, "payment", "different", failed],
        [done.display_id, "payment", "different", failed],
        [credited.display_id, "credit", "different", "only NetSuite has it"],
      ])

      const act = async (entity, order, action, body?) =>
        stage.post(`/records/${(await stage.recordOf(entity, order.id)).id}/${action}`, body)
      await act("payment", linked, "resolve", { action: "link", remote_id: deposit.id })
      await act("payment", done, "skip")
      await act("remote_credit", credited, "skip")
      await stage.drain()
      const report = await reconcile(connection)
      expect(report.agrees).toBe(true)
      expect(report.findings.map(({ reason }) => reason)).toEqual([
        "the amount differs; a person has accepted that",
        "the amount differs; it was set to done by hand",
        "only NetSuite has it; it was set to done by hand",
      ])

      const { db } = books.netsuite
      db.save({ ...db.get("customerDeposit", deposit.id), total: 100 })
      expect((await reconcile(connection)).agrees).toBe(false)
    })

    it("leaves to staff the invoices and payments that the connection does not send", async () => {
      const switches = { inventory: false, payment: false }
      const connection = await books.connect({ billing: "remote", switches })
      const invoiced = await place(2, { paid: true, shipped: 2 })
      await place(1, { shipped: 1 })
      await staff.invoice(there(invoiced))
      for (const amount of ["40.00", "4.00"]) await staff.takePayment(there(invoiced), amount)
      const report = await reconcile(connection)
      expect(report).toMatchObject({ agrees: true, findings: [], bill_totals: [] })
      expect(report.totals[1]).toMatchObject({ remote: { count: 2, amount: "44.00" } })
    })

    it("takes an older order's invoice in the period in which it shipped", async () => {
      const connection = await books.connect({ start_date: day(-60) })
      const order = await place(1, { shipped: 1 })
      await books.date(order, day(-40))
      books.netsuite.db.remove(invoiceOf(order).id)
      expect(await reconcile(connection)).toMatchObject({
        totals: [],
        findings: [{ entity: "invoice", outcome: "missing", date: day() }],
      })
    })

    it("alerts at night to what staff did on an old order, until that is put right", async () => {
      const connection = await books.connect({ start_date: day(-60) })
      const order = await place(1, { paid: true })
      await books.date(order, day(-40))
      await stage.sql("update capture set created_at = ?", [day(-40)])
      const second = await staff.takePayment(there(order), "22.00")
      const alerts = async () => {
        await stage.advance(3600)
        await stage.container.resolve("queue_hub").operations.checkAlerts()
        const feed = await stage.sql("select data from notification order by created_at")
        return feed.map(({ data }) => data.title).filter((title) => /agree|reconcil/.test(title))
      }

      await enqueueJob(stage.container, { type: "sync.nightly" })
      await drainJobs(stage.container, { type: "sync.nightly" })
      await stage.drain()
      const nightly = await stage.get(`/connections/${connection.id}/reconciliation`)
      expect(nightly.findings).toMatchObject([{ outcome: "duplicated", remote: second }])
      expect(await alerts()).toEqual([expect.stringContaining("and the store do not agree")])

      const again = () => reconcile(connection, { from: day(-7) })
      expect((await again()).agrees).toBe(false)
      await alerts()
      expect(await alerts()).not.toContainEqual(expect.stringContaining("found no difference"))
      books.netsuite.db.remove(second.id)
      expect((await again()).agrees).toBe(true)
      await alerts()
      expect((await alerts()).at(-1)).toContain("found no difference")
    })
  })
}
