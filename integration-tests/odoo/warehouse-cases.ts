import { addSalesChannel } from "../../demo/shop"
import type { OdooStaff } from "../../demo/odoo/staff"
import { newSku, type Stockroom } from "../erp/goods-cases/stockroom"
import { addKit, addTracked, countStock, onHandBy } from "./stock-keeping"

/** Units of measure, lots, serial numbers and the other things that only Odoo's warehouse has. */
export function warehouseCases(room: Stockroom, staff: OdooStaff) {
  const { desk, stage, site } = room
  const OPEN = ["state", "not in", ["done", "cancel"]]
  const packOfSix = async () => (await staff.find("uom.uom", [["name", "=", "Pack of 6"]]))[0].id

  /** Twelve mugs, which staff have put on the delivery as two packs. */
  async function orderInPacks() {
    const order = await desk.placeAndSend({ items: { MUG: 12 } })
    const [move] = await staff.moves(order.reference, OPEN)
    const ids = [move.picking_id[0]]
    await staff.call("stock.picking", "do_unreserve", { ids })
    await staff.write("stock.move", move.id, { product_uom: await packOfSix(), product_uom_qty: 2 })
    await staff.call("stock.picking", "action_assign", { ids })
    return order
  }

  it("counts two packs of six as twelve, when they leave and when one comes back", async () => {
    const order = await orderInPacks()
    await desk.ship(order, { MUG: 2 })
    await desk.expectBooks(order, { invoices: ["112.20"] })
    await site.staff.receiveReturn(order.theirs, { MUG: 1 })
    await desk.poll()
    expect(await room.inStore(order, "return_received_quantity")).toEqual({ MUG: 6 })
    await room.takeBack(order, { MUG: 1 }, { MUG: 1 })
    await room.expectStock({ MUG: 995 })
    expect(await staff.moves(order.reference, OPEN)).toEqual([])
  })

  it("ships while a return of the same order is still expected", async () => {
    const order = await desk.placeAndSend({ items: { BOOK: 2 }, shipped: true })
    const [move] = await staff.moves(order.reference, ["state", "=", "done"])
    const line = { move_id: move.id, product_id: move.product_id[0], quantity: 1 }
    const values = { picking_id: move.picking_id[0], product_return_moves: [[0, 0, line]] }
    await staff.runWizard("stock.return.picking", "action_create_returns", values)
    await stage.merchant.edit(order.id, { BOOK: 3 })
    await stage.drain()
    await desk.ship(order, { BOOK: 1 })
    expect(await room.inStore(order, "shipped_quantity")).toEqual({ BOOK: 3 })
  })

  it("ships seven from the store off a delivery in packs of six", async () => {
    const order = await orderInPacks()
    await stage.merchant.ship(order.id, { MUG: 7 })
    await room.expectStock({ MUG: 993 })
    expect((await site.back_office.books(order.reference)).to_ship).toEqual({ MUG: 5 })
  })

  it("follows, edits and does not bill again an order that staff keyed in as packs", async () => {
    const order = await stage.unheard(() => desk.place({ items: { MUG: 12 } }))
    const [pricelist] = await staff.find("product.pricelist", [["name", "=", "USD"]])
    const line = {
      product_id: await staff.addProduct("MUG"),
      product_uom_id: await packOfSix(),
      product_uom_qty: 2,
      price_unit: 51,
      tax_ids: [[6, 0, [await staff.addTax(10)]]],
    }
    const values = { client_order_ref: order.reference, pricelist_id: pricelist.id }
    const id = await staff.sell({}, { ...values, order_line: [[0, 0, line]] })
    await desk.poll()
    await site.back_office.ship(order.reference, { MUG: 6 }, "T1")
    await site.staff.invoice({ id: String(id) }, { MUG: 1 })
    await desk.expectBooks(order, { invoices: ["56.10"] })
    await stage.merchant.edit(order.id, { MUG: 8 })
    await desk.expectBooks(order, { total: "74.80", invoices: ["56.10"] })
    expect((await site.back_office.books(order.reference)).to_ship).toEqual({ MUG: 2 })
  })

  it("ships a kit within a kit, edited after one came back", async () => {
    const [PAIR, CRATE] = ["PAIR", "CRATE"].map(newSku)
    await addKit(staff, PAIR, { MUG: 2 })
    await addKit(staff, CRATE, { [PAIR]: 3, BOOK: 1 })
    await room.addProduct(CRATE, 50)
    await desk.poll()
    const order = await desk.placeAndSend({ items: { [CRATE]: 3 } })
    await stage.merchant.ship(order.id, { [CRATE]: 2 })
    await room.takeBack(order, { [CRATE]: 1 })
    await room.expectStock({ MUG: 994, BOOK: 999 })
    await stage.merchant.edit(order.id, { [CRATE]: 4 })
    await room.expectStock({ MUG: 994, BOOK: 999 })
    expect((await site.back_office.books(order.reference)).to_ship).toEqual({ MUG: 12, BOOK: 2 })
  })

  it("ships the lot that Odoo has reserved, and takes it back", async () => {
    const TEA = newSku("TEA")
    await addTracked(staff, TEA, "lot", { old: 5, new: 5 })
    await room.addProduct(TEA)
    await desk.poll()
    const order = await desk.placeAndSend({ items: { [TEA]: 4 } })
    await stage.merchant.ship(order.id, { [TEA]: 3 })
    await room.takeBack(order, { [TEA]: 1 }, { [TEA]: 1 })
    await room.expectStock({ [TEA]: 8 })
    expect(await onHandBy(staff, TEA, "lot_id")).toEqual({ old: 3, new: 5 })
  })

  it("leaves serial numbers to staff, and goes on once they have entered them", async () => {
    const PHONE = newSku("PHONE")
    await addTracked(staff, PHONE, "serial", { A: 1, B: 1, C: 1 })
    await room.addProduct(PHONE)
    await desk.poll()
    const order = await desk.placeAndSend({ items: { [PHONE]: 2 } })
    await stage.merchant.ship(order.id, { [PHONE]: 2 })
    await desk.poll()
    await desk.onlyProblem("ship_in_remote")
    expect(await site.onHand(PHONE)).toBe(3)
    await desk.ship(order, { [PHONE]: 2 })
    await desk.expectBooks(order, { invoices: ["44.00"] })

    await room.takeBack(order, { [PHONE]: 1 })
    await desk.poll()
    expect((await desk.failed()).map(({ error }) => error.cause)).toEqual([
      "Odoo must be told which serial numbers have come back",
    ])
    expect([await site.onHand(PHONE), (await stage.merchant.level(PHONE)).available]).toEqual([
      1, 2,
    ])
    await site.staff.receiveReturn(order.theirs, { [PHONE]: 1 })
    await room.expectStock({ [PHONE]: 2 })
    expect((await stage.merchant.level(PHONE)).available).toBe(2)
  })

  it("validates the return that staff were expecting, and leaves its rest expected", async () => {
    const order = await desk.placeAndSend({ shipped: true })
    const [{ id, picking_id, product_id }] = await staff.moves(order.reference)
    await staff.runWizard("stock.return.picking", "action_create_returns", {
      picking_id: picking_id[0],
      product_return_moves: [[0, 0, { move_id: id, product_id: product_id[0], quantity: 2 }]],
    })
    await room.takeBack(order, { BOOK: 1 })
    await room.expectStock({ BOOK: 998 })
    expect(await staff.moves(order.reference, OPEN)).toMatchObject([{ product_uom_qty: 1 }])
    await room.takeBack(order, { BOOK: 2 })
    await room.expectStock({ BOOK: 1000 })
    expect(await staff.moves(order.reference, OPEN)).toEqual([])
  })

  it("receives goods in the warehouse that they came back to, once it is known", async () => {
    const VASE = newSku("VASE")
    await site.setStock(VASE, 10)
    await room.addProduct(VASE)
    const { items } = stage.shop
    const shop = { ...stage.shop, items: { [VASE]: items[VASE] } }
    const { location_id } = await addSalesChannel(stage.admin, shop, "Outlet")
    await desk.poll()
    const order = await desk.placeAndSend({ items: { [VASE]: 3 }, shipped: true })
    await room.takeBack(order, { [VASE]: 1 }, {}, location_id)
    await desk.poll()
    const [record] = await desk.failed()
    expect(record.error.cause).toBe('unknown location "Outlet"')

    await staff.create("stock.warehouse", { name: "Outlet", code: "OUT" })
    await stage.post(`/records/${record.id}/retry`)
    await room.expectStock({ [VASE]: 8 })
    expect(await onHandBy(staff, VASE, "location_id")).toEqual({ "WH/Stock": 7, "OUT/Stock": 1 })
  })

  it("does not offer goods again that the store has reserved at another warehouse than Odoo", async () => {
    const LAMP = newSku("LAMP")
    await site.setStock(LAMP, 0)
    await room.addProduct(LAMP)
    const { admin, shop } = stage
    const { inventory_item_id } = shop.items[LAMP]
    const [product] = await staff.find("product.product", [["default_code", "=", LAMP]])
    await staff.create("stock.warehouse", { name: "Depot", code: "DEP" })
    const [depot] = await staff.find("stock.warehouse", [["code", "=", "DEP"]], "lot_stock_id")
    await countStock(staff, { product_id: product.id, location_id: depot.lot_stock_id[0] }, 5)
    const other = { ...shop, items: { [LAMP]: shop.items[LAMP] } }
    const { location_id } = await addSalesChannel(admin, other, "Depot")
    await admin.post(`/admin/stock-locations/${location_id}/sales-channels`, {
      add: [shop.sales_channel_id],
    })
    const offered = async () => {
      await desk.poll()
      const path = `/admin/inventory-items/${inventory_item_id}/location-levels`
      const { data } = await admin.get(path, { params: { location_id } })
      return data.inventory_levels[0].available_quantity
    }
    expect(await offered()).toBe(5)

    // Only the depot has lamps, so the order has two locations, and Odoo takes its default one.
    await desk.placeAndSend({ items: { BOOK: 1, [LAMP]: 2 } })
    expect(await offered()).toBe(3)
    await desk.placeAndSend({ items: { [LAMP]: 1 } })
    expect(await offered()).toBe(2)
  })
}
