import type { Desk } from "./desk"

const RETURNED = { payments: ["66.00"], invoices: ["66.00"], credits: ["22.00"] }
const REFUNDED = { ...RETURNED, refunds: ["22.00"], unsettled: "0.00" }

export function returnCases(desk: Desk) {
  const { stage, staff } = desk
  const stocked = async () => (await stage.merchant.level("BOOK")).stocked
  const received = async ({ id }) =>
    (await stage.merchant.read(id)).items[0].detail.return_received_quantity

  it.each([
    ["the store", false],
    ["staff", true],
  ])(
    "enters a return once, with a credit note by %s, and asks for the refund",
    async (_, staffCredit) => {
      const order = await desk.placeAndSend({ paid: true, shipped: true })
      const before = await stocked()
      await staff.receiveReturn(order.theirs, { BOOK: 1 })
      if (staffCredit) await staff.credit(order.theirs, { BOOK: 1 })
      await desk.poll()
      await desk.poll()
      const { error } = await desk.onlyProblem("refund_owed")
      expect(error.message).toContain("owed 22.00 USD")
      expect([await received(order), await stocked()]).toEqual([1, before + 1])

      await stage.merchant.refund(order.id, 22)
      await desk.expectBooks(order, REFUNDED)
      expect([await received(order), await stocked()]).toEqual([1, before + 1])
    },
  )

  it("enters a second return while the first is not refunded, and asks for both", async () => {
    const order = await desk.placeAndSend({ paid: true, shipped: true })
    for (const owed of ["22.00", "44.00"]) {
      await staff.receiveReturn(order.theirs, { BOOK: 1 })
      await desk.poll()
      expect((await desk.onlyProblem("refund_owed")).error.message).toContain(`owed ${owed} USD`)
    }
    expect(await received(order)).toBe(2)
  })

  it.each(["requested", "received"])("counts a return once that the store has %s", async (step) => {
    const order = await desk.placeAndSend({ paid: true, shipped: true })
    const before = await stocked()
    const receive = await stage.merchant.requestReturn(order.id, { BOOK: 1 })
    await staff.receiveReturn(order.theirs, { BOOK: 1 })
    if (step === "received") await receive()
    await desk.poll()
    await stage.merchant.refund(order.id, 22)
    await desk.expectBooks(order, REFUNDED)
    expect([await received(order), await stocked()]).toEqual([1, before + 1])
  })

  it("does not count as owed what staff have paid out for a return", async () => {
    const order = await desk.placeAndSend({ paid: true, shipped: true })
    await staff.receiveReturn(order.theirs, { BOOK: 1 })
    await staff.credit(order.theirs, { BOOK: 1 })
    await staff.payOut(order.theirs, "22.00")
    await desk.poll()
    await desk.setToDone(await desk.onlyProblem("refunded_only_in_remote"))
    await desk.expectBooks(order, REFUNDED)

    await staff.receiveReturn(order.theirs, { BOOK: 1 })
    await desk.poll()
    expect((await desk.onlyProblem("refund_owed")).error.message).toContain("owed 22.00 USD")
  })

  if (desk.site.connector === "netsuite") {
    it("asks about a receipt of goods that the store's credit memo has restocked", async () => {
      const order = await desk.placeAndSend({ paid: true, shipped: true })
      const before = await stocked()
      await (
        await stage.merchant.requestReturn(order.id, { BOOK: 1 })
      )()
      await desk.poll()
      await staff.receiveReturn(order.theirs, { BOOK: 1 })
      await desk.poll()
      await desk.choose(await desk.onlyProblem("return_after_restock"), "apply")
      await desk.expectBooks(order, { ...RETURNED, credits: ["22.00", "22.00"] })
      expect([await received(order), await stocked()]).toEqual([2, before + 2])
    })
  }

  it("credits nothing again for goods that were refunded before they came back", async () => {
    const order = await desk.placeAndSend({ paid: true, shipped: true })
    await stage.merchant.refund(order.id, 22)
    await stage.drain()
    await staff.receiveReturn(order.theirs, { BOOK: 1 })
    await desk.poll()
    await desk.setToDone(await desk.onlyProblem("return_after_refund"))
    await desk.expectBooks(order, REFUNDED)
  })
}
