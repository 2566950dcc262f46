import { updateOrder } from "../../demo/netsuite/sales-orders"
import { writeOf } from "../../src/testing/connector-contract/bench"
import { book, savesTransform, shipAndInvoice, useAccount } from "./bench"
import { ACCOUNTS, LINE_TAX_ACCOUNTS } from "./site"

describe.each([...ACCOUNTS, LINE_TAX_ACCOUNTS[0], LINE_TAX_ACCOUNTS[3]])(
  "fulfilling and billing in a simulated NetSuite $name",
  ({ options }) => {
    const stage = useAccount(options)
    let bench
    beforeEach(() => {
      bench = stage.connect()
    })
    const ship = ({ document, record }, lines, location?: string) => {
      const shipment = { ...bench.samples.shipment(document, 0), lines }
      if (location) shipment.location = { key: location, label: location }
      return bench.remote.shipments.save({ ...writeOf(shipment), order: record })
    }
    const shipped = async ({ document }) => (await stage.books(document)).shipped
    const change = ({ record }, body) =>
      updateOrder(stage.simulator, stage.held(record), body, { replace: [] })

    it("ships the goods that are in stock while another line is back-ordered", async () => {
      stage.simulator.staff.setStock("MUG", 0)
      const order = await bench.placeOrder()
      await ship(order, [order.document.lines[0]])
      expect(await shipped(order)).toEqual({ SHIRT: 3 })
    })

    it.each([0, 2])(
      "says that only %i of the goods are committed, until all are",
      async (count) => {
        const { staff, behaviours } = stage.simulator
        behaviours.limits_to_committed = true
        staff.setStock("SHIRT", count)
        staff.setStock("MUG", 0)
        const order = await bench.placeOrder()
        await expect(ship(order, [order.document.lines[0]])).rejects.toMatchObject({
          kind: "validation",
          cause: "NetSuite has not committed stock to the goods that the store shipped",
        })
        staff.setStock("SHIRT", 3)
        await ship(order, [order.document.lines[0]])
        expect(await shipped(order)).toEqual({ SHIRT: 3 })
      },
    )

    it("ships from another location than the order's, and leaves the rest of the order where it was", async () => {
      const { staff, db } = stage.simulator
      staff.setStock("SHIRT", 0)
      db.moveStock(staff.itemId("SHIRT"), "3", { on_hand: 5 })
      const order = await bench.placeOrder()
      await ship(order, [order.document.lines[0]], "Outlet")
      const levels = await bench.remote.stock.read({
        location_id: "3",
        product_ids: ["SHIRT", "MUG"].map((sku) => staff.itemId(sku)),
      })
      expect(levels.map(({ available }) => available)).toEqual([2, 0])
      expect(stage.held(order.record).location).toBe("2")
      const [found] = await bench.remote.orders.find(order.document)
      expect([order.record.location_id, found.location_id]).toEqual(["2", "2"])
    })

    it("names no location for an order of which staff have moved a line", async () => {
      const order = await bench.placeOrder()
      change(order, { item: { items: [{ line: 1, location: { id: "3" } }] } })
      const [found] = await bench.remote.orders.find(order.document)
      expect([found.id, found.location_id]).toEqual([order.record.id, undefined])
    })

    it("ships an order that has a UPS method, without a label", async () => {
      const order = await bench.placeOrder()
      change(order, { shipMethod: { id: "803" } })
      await ship(order, order.document.lines.slice(0, 2))
      expect(await shipped(order)).toEqual({ SHIRT: 3, MUG: 1 })
    })

    it.each([
      ["before the form is read", ({ url }) => url.pathname.endsWith("transform/itemFulfillment")],
      ["after that", (request) => savesTransform(request, "itemFulfillment")],
    ])("does not ship a line that staff add %s", async (_when, isMoment) => {
      const { staff, faults } = stage.simulator
      staff.setStock("CUP", 5)
      const order = await bench.placeOrder()
      faults.next = (request) => {
        if (!isMoment(request)) return undefined
        faults.next = () => undefined
        change(order, { item: { items: [{ item: { id: staff.itemId("CUP") } }] } })
        return undefined
      }
      await ship(order, [order.document.lines[0]])
      expect([await shipped(order), staff.onHand("CUP")]).toEqual([{ SHIRT: 3 }, 5])
    })

    it("bills only what was shipped, in one write, whatever else the account offers", async () => {
      const order = await bench.placeOrder()
      const [, mug, shipping] = order.document.lines
      const edits = []
      stage.simulator.faults.next = ({ method, url }) => {
        if (method === "PATCH" && url.pathname.includes("/invoice/")) edits.push(url.pathname)
        return undefined
      }
      const invoice = await shipAndInvoice(bench, order, [mug, shipping])
      expect([Number(invoice.total), edits]).toEqual([
        expect.closeTo(+mug.total + +shipping.total),
        [],
      ])
    })

    it("knows that goods are picked, though the order's record does not say so", async () => {
      const { document, record, customer } = await bench.placeOrder()
      stage.simulator.staff.pick(document.reference, { MUG: 1 })
      const write = writeOf({ ...document, status: "canceled" }, record, document)
      await expect(bench.remote.orders.save({ ...write, customer })).rejects.toThrow("has picked")
    })

    it("restocks a return in an account that writes nothing off, but not its damaged goods", async () => {
      const { staff, absent_fields } = stage.simulator
      absent_fields.push("restock")
      const order = await bench.placeOrder()
      await ship(order, [order.document.lines[0]])
      const before = staff.onHand("SHIRT")
      const write = { ...writeOf(bench.samples.return(order.document, 3, 2)), order: order.record }
      for (const _attempt of [1, 2])
        await expect(bench.remote.returns.save(write)).rejects.toThrow("came back damaged")
      expect(staff.onHand("SHIRT")).toBe(before + 2)
    })

    it("knows what a deposit has paid with a role that cannot read the link table", async () => {
      stage.simulator.restrictions.nexttransactionlinelink = "none"
      const order = await bench.placeOrder()
      await book(bench, order, "payments", bench.samples.cash(order.document, order.document.total))
      await shipAndInvoice(bench, order)
      await book(bench, order, "refunds", bench.samples.cash(order.document, "5.00"))
      expect(await stage.books(order.document)).toMatchObject({ refunds: [5], open: [5] })
    })
  },
)
