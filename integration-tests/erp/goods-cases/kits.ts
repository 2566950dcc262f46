import { newSku, type Stockroom } from "./stockroom"

const RECIPE = { MUG: 2, BOOK: 1 }
const partsOf = (kits: number) => ({ MUG: 2 * kits, BOOK: kits })

/** A set is two mugs and a book at 50.00, which three units do not divide. With tax it is 55.00. */
export function kitCases(room: Stockroom) {
  const { desk, stage, site } = room
  const { staff } = site
  let SET: string
  beforeEach(async () => {
    SET = newSku("SET")
    await room.addStoreKit(SET, 50, RECIPE)
  })

  describe.each([
    ["a kit in the ERP too", () => site.addKit(SET, RECIPE), !site.movesComponents],
    ["unknown to the ERP", async () => {}, false],
    ["a plain product in the ERP", async () => site.setStock(SET, 50), false],
  ])("that is %s", (_, prepare, isPickedWhole) => {
    const picked = (kits: number) => (isPickedWhole ? { [SET]: kits } : partsOf(kits))

    it("ships in part from either side, and comes back to either", async () => {
      await prepare()
      const sold = await room.watchSales("MUG", "BOOK")
      const order = await desk.placeAndSend({ items: { [SET]: 3 } })
      await desk.poll()
      expect(await sold()).toEqual([6, 3])

      await desk.ship(order, picked(2))
      expect(await room.inStore(order, "shipped_quantity")).toEqual({ [SET]: 2 })
      await stage.merchant.ship(order.id, { [SET]: 1 })
      await room.expectStock({ MUG: 994, BOOK: 997 })
      expect(await sold()).toEqual([6, 3])

      await staff.receiveReturn(order.theirs, picked(1))
      await desk.poll()
      await room.expectStock({ MUG: 996, BOOK: 998 })
      await room.takeBack(order, { [SET]: 1 })
      await desk.poll()
      await desk.expectBooks(order, {
        total: "165.00",
        invoices: ["110.00", "55.00"],
        credits: ["55.00", "55.00"],
      })
      expect(await room.inStore(order, "return_received_quantity")).toEqual({ [SET]: 2 })
      await room.expectStock({ MUG: 998, BOOK: 999 })
      expect(await sold()).toEqual([2, 1])
    })

    if (isPickedWhole) return
    it("counts a kit once its last component has shipped, and not one that is half back", async () => {
      await prepare()
      const order = await desk.placeAndSend({ items: { [SET]: 2 } })
      await desk.ship(order, { MUG: 3 })
      expect(await room.inStore(order, "shipped_quantity")).toEqual({ [SET]: 0 })
      await desk.ship(order, { BOOK: 2 }, "T2")
      expect(await room.inStore(order, "shipped_quantity")).toEqual({ [SET]: 1 })
      const [{ labels }] = (await stage.merchant.read(order.id)).fulfillments
      expect(labels.map(({ tracking_number }) => tracking_number).sort()).toEqual(["T1", "T2"])
      await desk.ship(order, { MUG: 1 })
      await desk.expectBooks(order, { invoices: ["55.00", "55.00"] })

      await staff.receiveReturn(order.theirs, { MUG: 2 })
      await desk.poll()
      expect(await room.inStore(order, "return_received_quantity")).toEqual({ [SET]: 0 })
      await room.takeBack(order, { [SET]: 1 })
      await desk.poll()
      await desk.onlyProblem("kit_partly_returned")
      await staff.receiveReturn(order.theirs, { BOOK: 1 })
      await room.expectStock({ MUG: 998, BOOK: 999 })
    })
  })

  it("edits a kit that went as its components, beside a component that is sold by itself", async () => {
    const order = await desk.placeAndSend({ items: { [SET]: 3, BOOK: 1 } })
    await stage.merchant.edit(order.id, { [SET]: 1 })
    await desk.expectBooks(order, { total: "77.00" })
    await desk.ship(order, { MUG: 2, BOOK: 2 })
    await desk.expectBooks(order, { invoices: ["77.00"] })
    expect(await room.inStore(order, "shipped_quantity")).toEqual({ [SET]: 1, BOOK: 1 })
  })

  it("shows a change by staff to one component, and restores it", async () => {
    const order = await desk.placeAndSend({ items: { [SET]: 3 } })
    await staff.setQuantity(order.theirs, "MUG", 4)
    await desk.poll()
    const edit = await desk.onlyProblem("edited_in_remote")
    expect(edit.comparison.rows.map(({ remote }) => remote?.slice(0, 5))).toEqual([
      "2 for",
      "1 for",
      expect.any(String),
    ])
    await desk.choose(edit, "restore")
    await desk.expectBooks(order, { total: "165.00" })
  })

  it("takes staff's own order and invoice of the components for the kit's", async () => {
    await room.addStoreKit("SIX", 60, { MUG: 6 })
    const order = await stage.unheard(() => desk.place({ items: { SIX: 2 } }))
    const lines = [{ sku: "MUG", quantity: 12, net_price: "10.00", tax_rate: 10 }]
    const theirs = await desk.enter(order, { lines })
    await desk.poll()
    await site.back_office.ship(order.reference, { MUG: 12 }, "T1")
    await staff.invoice(theirs)
    await desk.expectBooks(order, { invoices: ["132.00"] })
    expect(await room.inStore(order, "shipped_quantity")).toEqual({ SIX: 2 })
  })

  it("books nothing for a kit that takes other goods from the ERP's stock", async () => {
    await site.addKit(SET, { MUG: 1, BOOK: 1 })
    const order = await desk.placeAndSend({ items: { [SET]: 1 } })
    expect((await desk.onlyProblem("kit_differs")).error.message).toMatch(
      /has 2 of MUG in the store, and 1 in ERP/,
    )
    expect(order.theirs).toBeUndefined()
  })

  it("offers as many of the ERP's kit as its scarcest component makes", async () => {
    const [BOX, LID, TIN] = ["BOX", "LID", "TIN"].map(newSku)
    for (const sku of [BOX, LID]) await room.addProduct(sku)
    await site.setStock(LID, 100)
    await site.setStock(TIN, 30)
    await site.addKit(BOX, { [LID]: 2, [TIN]: 1 })
    await desk.poll()
    expect((await stage.merchant.level(BOX)).available).toBe(30)
    await desk.placeAndSend({ items: { [LID]: 89 } })
    await desk.poll()
    expect((await stage.merchant.level(BOX)).available).toBe(5)
  })

  it("offers a component once between the ERP's kits and itself, before the ERP has the sale", async () => {
    const [BOX, CASE, LID, TIN] = ["BOX", "CASE", "LID", "TIN"].map(newSku)
    for (const sku of [BOX, CASE, LID, TIN]) await room.addProduct(sku)
    await site.setStock(LID, 100)
    await site.setStock(TIN, 30)
    await site.addKit(BOX, { [LID]: 2, [TIN]: 1 })
    await site.addKit(CASE, { [LID]: 10 })
    await desk.update({ rules: { release: "paid" } })
    await desk.poll()
    const offered = () =>
      Promise.all(
        [BOX, CASE, LID, TIN].map(async (sku) => (await stage.merchant.level(sku)).available),
      )
    expect(await offered()).toEqual([30, 10, 100, 30])

    const boxes = await desk.placeAndSend({ items: { [BOX]: 20 } })
    expect(await offered()).toEqual([10, 6, 60, 10])
    const lids = await desk.placeAndSend({ items: { [LID]: 49 } })
    expect(await offered()).toEqual([5, 1, 11, 10])

    await desk.capture(boxes)
    await desk.poll()
    expect(await offered()).toEqual([5, 1, 11, 10])
    await stage.admin.post(`/admin/orders/${lids.id}/cancel`)
    await stage.drain()
    expect(await offered()).toEqual([10, 6, 60, 10])
  })
}
