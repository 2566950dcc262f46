import { globSync, readFileSync } from "node:fs"
import { Webhook } from "standardwebhooks"
import { findAll } from "../../soak/check"
import { Books, cents } from "../../soak/check/books"
import { compare } from "../../soak/check/compare"
import { lossesBetween } from "../../soak/check/losses"
import { isFlat } from "../../soak/memory"
import { openWebhook } from "../../soak/remotes/webhook"

const sale = { currency: "usd", total: 7073, tax: 577, quantities: { SHIRT: 3 }, canceled: false }
const facts = { payments: [7073], refunds: [500], shipped: { SHIRT: 3 } }
const order = { reference: "1", sales_channel_id: "sc", checked_out: true, sale, ...facts }

function kindsWith(changes, reference = "1") {
  const books = new Books(true)
  Object.assign(books.of(reference), { sales: [sale], billed: 6573, ...facts }, changes)
  return compare([order], books).map(({ kind }) => kind)
}

describe("the soak's checker", () => {
  it("passes books that are right", () => expect(kindsWith({})).toEqual([]))

  it.each([
    ["lost", { sales: [] }],
    ["doubled", { sales: [sale, sale] }],
    ["doubled", { payments: [7073, 7073] }],
    ["doubled", { refunds: [500, 500] }],
    ["wrong", { sales: [{ ...sale, tax: 576 }] }],
    ["wrong", { sales: [{ ...sale, currency: "eur" }] }],
    ["wrong", { sales: [{ ...sale, quantities: { SHIRT: 2 } }] }],
    ["wrong", { sales: [{ ...sale, canceled: true }] }],
    ["wrong", { payments: [] }],
    ["wrong", { refunds: [501] }],
    ["wrong", { shipped: {} }],
    ["wrong", { billed: 6573 + 7073 }],
  ])("calls an order %s for %j", (kind, changes) => expect(kindsWith(changes)).toEqual([kind]))

  it("finds an order that the store does not have", () => {
    expect(kindsWith({}, "2")).toEqual(["lost", "wrong"])
  })

  it("rounds a half up, though its binary fraction lies below", () => {
    expect([1.005, 70.7252, "8.3449"].map(cents)).toEqual([101, 7073, 834])
  })

  it("tells growing memory from warming up", () => {
    const flat = (heap) => isFlat({ heap, rss: [] })
    expect([flat([200, 230, 232]), flat([200, 215, 230])]).toEqual([true, false])
  })

  it("imports nothing of the plugin", () => {
    const files = globSync("soak/**/*.ts")
    expect(files).toContain("soak/check/compare.ts")
    expect(files.filter((file) => /from "[./]*\/src\//.test(readFileSync(file, "utf8")))).toEqual(
      [],
    )
  })
})

const open = { ...order, refunds: [], shipped: {}, reserved: { SHIRT: 3 }, undisturbed: true }

/** An ERP with 100 shirts and the open order "1", and whatever else `accounts` adds or changes. */
function erpWith(accounts = {}) {
  const books = new Books(true)
  books.on_hand = { SHIRT: 100 }
  Object.assign(books.of("1"), { sales: [sale], payments: [7073] })
  for (const [reference, account] of Object.entries(accounts))
    Object.assign(books.of(reference), JSON.parse(JSON.stringify(account)))
  return books
}

const linesOf = (findings) => findings.map(({ kind, reference }) => `${reference} is ${kind}`)

describe("the soak's check of stock", () => {
  const level = { sku: "SHIRT", stocked: 100, reserved: 3, reservations: 3 }
  const found = (levelChanges, orderChanges = {}, books = erpWith()) =>
    linesOf(
      findAll(
        { orders: [{ ...open, ...orderChanges }], levels: [{ ...level, ...levelChanges }] },
        books,
      ),
    )
  const WRONG_LEVEL = ["the stock of SHIRT is wrong"]

  it("passes levels that are right", () => expect(found({})).toEqual([]))

  it.each([{ stocked: 97 }, { stocked: 101 }, { reserved: 6 }])("finds %j", (changes) =>
    expect(found(changes)).toEqual(WRONG_LEVEL),
  )

  it("finds goods that stay reserved for an order that has shipped", () => {
    const shipped = { SHIRT: 3 }
    const books = erpWith({ 1: { shipped, billed: 7073 } })
    expect(found({}, { shipped }, books)).toEqual(["1 is wrong"])
  })

  it("excuses a missing reservation only after a failed request, and never lets its goods be sold", () => {
    const unreserved = (stocked, undisturbed) =>
      found({ stocked, reserved: 0, reservations: 0 }, { reserved: {}, undisturbed })
    expect(unreserved(97, true)).toEqual(["1 is wrong"])
    expect(unreserved(97, false)).toEqual([])
    expect(unreserved(100, false)).toEqual(WRONG_LEVEL)
  })
})

describe("the soak's check of an order that the ERP keeps from its warehouse", () => {
  const found = (authorized, stocked) => {
    const orders = [{ ...open, authorized, payments: [], reserved: {}, undisturbed: false }]
    const levels = [{ sku: "SHIRT", stocked, reserved: 0, reservations: 0 }]
    return linesOf(findAll({ orders, levels }, erpWith({ 1: { unreleased: true, payments: [] } })))
  }

  it("passes it once its payment is voided", () => expect(found(false, 100)).toEqual([]))

  it("finds it while its payment stands", () => expect(found(true, 100)).toEqual(["1 is wrong"]))

  it("finds a store that holds back goods for it", () => {
    expect(found(false, 97)).toEqual(["the stock of SHIRT is wrong"])
  })
})

describe("the soak's check of a restore", () => {
  // The restore took a refund of order 1, and the whole of order 2.
  const real = lossesBetween(
    [
      { ...open, refunds: [500] },
      { ...open, reference: "2" },
    ],
    [open],
  )
  const [refund, lostOrder, payment] = real
  const held = { 1: { refunds: [500] }, 2: { sales: [sale], payments: [7073] } }
  const found = (named, changes = {}, stocked = 97) => {
    const levels = [{ sku: "SHIRT", stocked, reserved: 3, reservations: 3 }]
    const books = erpWith({ ...held, ...changes })
    return linesOf(findAll({ orders: [open], levels, losses: { real, named } }, books))
  }

  it("passes a report that names all that was lost", () => expect(found(real)).toEqual([]))

  it("finds each loss that the report leaves out", () => {
    expect(found([refund, payment])).toEqual(["2 is wrong"])
    expect(found([refund, lostOrder])).toEqual(["2 is wrong"])
    expect(found([lostOrder, payment])).toEqual(["1 is doubled"])
  })

  it("needs no line for a lost order that is cancelled, but one for its money", () => {
    const canceled = { 2: { sales: [{ ...sale, canceled: true }], payments: [7073] } }
    expect(found([refund, payment], canceled, 100)).toEqual([])
    expect(found([refund], canceled, 100)).toEqual(["2 is wrong"])
  })

  it("lets no line excuse a second copy of what the store still has", () => {
    const twice = { 1: { payments: [7073, 7073], refunds: [500] } }
    const named = [...real, { ...payment, reference: "1" }]
    expect(found(named, twice)).toEqual(["1 is doubled", "1 is wrong"])
  })

  it("finds a line about something that the remote lacks", () => {
    expect(found(real, { 1: { refunds: [] } })).toEqual(["1 is wrong"])
  })

  it("passes lost money that was left as a draft only if the report says that it was", () => {
    const halfSent = { 1: { drafts: [{ entity: "refund", amount: 500 }] } }
    const asDraft = { ...refund, draft: true }
    expect(found([asDraft, lostOrder, payment], halfSent)).toEqual([])
    expect(found(real, halfSent)).toEqual(["1 is wrong", "1 is wrong"])
    expect(found([lostOrder, payment], halfSent)).toEqual(["1 is wrong"])
    expect(found([asDraft, lostOrder, payment])).toEqual(["1 is doubled", "1 is wrong"])
  })

  it("needs no line for a lost order's draft invoice, but one for its draft money", () => {
    const withDraft = (entity) => ({ 2: { ...held[2], drafts: [{ entity, amount: 7073 }] } })
    expect(found(real, withDraft("bill"))).toEqual([])
    expect(found(real, withDraft("refund"))).toEqual(["2 is wrong"])
  })

  it("finds a draft invoice of an order that the store still has", () => {
    const left = { 1: { refunds: [500], drafts: [{ entity: "bill", amount: 7073 }] } }
    expect(found(real, left)).toEqual(["1 is wrong"])
  })

  it("finds a store that sells the goods which the ERP keeps for a lost order", () => {
    expect(found(real, {}, 100)).toEqual(["the stock of SHIRT is wrong"])
  })

  it("counts a webhook's message twice if it comes again under a new id", async () => {
    const cleanups = []
    const webhook = await openWebhook({ onClose: (cleanup) => cleanups.push(cleanup) }, true)
    const { url, secret, authorization } = webhook.config
    const data = { id: "order_1", reference: "1", total: "70.73", tax_total: "5.77", items: [] }
    const salesAfter = async (id) => {
      const [now, body] = [new Date(), JSON.stringify({ type: "order.updated", data })]
      const headers = {
        authorization,
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(+now / 1000)),
        "webhook-signature": new Webhook(secret).sign(id, now, body),
      }
      await fetch(url, { method: "POST", headers, body })
      return (await webhook.read()).of("1").sales.length
    }
    try {
      expect([await salesAfter("a"), await salesAfter("a"), await salesAfter("b")]).toEqual([
        1, 1, 2,
      ])
    } finally {
      await Promise.all(cleanups.map((cleanup) => cleanup()))
    }
  })
})
