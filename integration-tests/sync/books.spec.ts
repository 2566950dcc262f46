import * as fc from "fast-check"
import { Billed } from "../../src/flows/books/bill"
import { cashOf, netCash } from "../../src/flows/books/cash"
import { Currency, decimal, sum } from "../../src/flows/books/money"
import { planBills } from "../../src/flows/books/plan"
import { saleOf } from "../../src/flows/books/sale"
import { line, PaperOrder, shipping } from "./support/paper-order"

const summary = (bills) =>
  bills.map(({ entity, reason, total, tax_total }) => `${entity} ${reason} ${total} ${tax_total}`)
const booked = (bills) => new Billed(bills).all.booked
const billsOf = ({ order }, already = []) => summary(planBills(order, already))
const SHIRTS = [
  line("shirt", "19.99", { quantity: 3, rates: ["8.875"] }),
  shipping("4.99", { rates: ["8.875"] }),
]

describe("an order's amounts", () => {
  it("rounds to what the card paid, with the tax on the taxed line", () => {
    const { order } = new PaperOrder([line("hat", "24.99", { rates: ["10.75"] }), shipping("6.44")])
    expect(saleOf(order)).toMatchObject({
      total: "34.12",
      tax_total: "2.69",
      lines: [
        { net_total: "24.99", tax_total: "2.69", total: "27.68" },
        { net_total: "6.44", tax_total: "0.00", total: "6.44" },
      ],
    })
  })

  it.each([
    ["usd", "1.005", "1.01"],
    ["jpy", "980.5", "981"],
    ["kwd", "1.2495", "1.250"],
  ])("rounds half up to the digits of %s, tax included or not", (currency, price, total) => {
    for (const more of [{}, { tax_included: true, rates: ["19"] }]) {
      expect(saleOf(new PaperOrder([line("a", price, more)], currency).order).total).toBe(total)
    }
  })

  it("keeps each price that includes tax whole", () => {
    const lines = ["a", "b", "c"].map((id) =>
      line(id, "9.99", { tax_included: true, rates: ["19"] }),
    )
    const sale = saleOf(new PaperOrder(lines, "eur").order)
    expect([sale.tax_total, ...sale.lines.map(({ total }) => total)]).toEqual([
      "4.79",
      "9.99",
      "9.99",
      "9.99",
    ])
  })

  it("never lets rounding lift captures over their payment, or refunds over their captures", () => {
    const payment = { id: "pay", amount: "70.73" }
    const paper = new PaperOrder(SHIRTS).capture("35.365", payment).capture("35.365", payment)
    paper.refund("0.004", payment).refund("70.735", payment)
    expect(cashOf(paper.order).map(({ amount }) => amount)).toEqual(["35.37", "35.36", "70.73"])
  })
})

describe("invoices and credit notes", () => {
  it("closes the cent that rounding an edit and its refund leaves", () => {
    const paper = new PaperOrder(SHIRTS)
      .capture("70.7252")
      .edit("shirt", { quantity: 2 })
      .refund("21.76")
    expect(billsOf(paper.ship({ shirt: 2 }))).toEqual([
      "invoice shipment 48.96 3.99",
      "invoice rounding 0.01 0.00",
    ])
  })

  it("keeps goodwill until an invoice covers it, and taxes it as the goods are", () => {
    const lines = [line("book", "100", { rates: ["7"] }), line("pen", "100", { rates: ["19"] })]
    const paper = new PaperOrder(lines).capture("226").refund("113")
    expect(billsOf(paper)).toEqual([])
    expect(billsOf(paper.ship({ book: 1 }))).toEqual(["invoice shipment 107.00 7.00"])
    const credit = planBills(paper.ship({ pen: 1 }).order, []).at(-1)
    expect(credit.lines).toMatchObject([
      { id: null, kind: "adjustment", net_total: "50.00", tax_total: "3.50" },
      { id: null, kind: "adjustment", net_total: "50.00", tax_total: "9.50" },
    ])
  })

  it("credits no more than was invoiced when everything comes back after goodwill", () => {
    const paper = new PaperOrder([line("a", "100", { rates: ["10"] })])
      .capture("110")
      .ship({ a: 1 })
    paper.refund("11").receive("a", 1).refund("99")
    expect(billsOf(paper)).toEqual([
      "invoice shipment 110.00 10.00",
      "credit goodwill 11.00 1.00",
      "credit return 99.00 9.00",
    ])
  })

  it("takes goodwill back when an edit accounts for a refund that has no credit line", () => {
    const paper = new PaperOrder([line("a", "20", { quantity: 5, rates: ["10"] })])
    paper.capture("110").refund("22").edit("a", { quantity: 4 }).ship({ a: 4 })
    expect(billsOf(paper)).toEqual([
      "invoice shipment 88.00 8.00",
      "credit goodwill 22.00 2.00",
      "invoice goodwill 22.00 2.00",
    ])
  })

  it("invoices anew what is taxed differently after its invoice", () => {
    const paper = new PaperOrder([line("a", "100", { rates: ["10"] })]).ship({ a: 1 })
    const first = planBills(paper.order, [])
    paper.edit("a", { taxes: [{ code: "T20", rate: "20" }] })
    expect(billsOf(paper, first)).toEqual([
      "invoice correction 120.00 20.00",
      "credit correction 110.00 10.00",
    ])
  })

  it("invoices goods that need no shipping when the order is completed", () => {
    const paper = new PaperOrder([line("ebook", "10", { requires_shipping: false })])
    expect(billsOf(paper)).toEqual([])
    paper.order.status = "completed"
    expect(billsOf(paper)).toEqual(["invoice correction 10.00 0.00"])
  })
})

describe("any order's life", () => {
  const cents = (min, max) =>
    fc.integer({ min, max }).map((amount) => decimal(amount).shiftedBy(-2))
  const rates = fc.constantFrom([], ["8.875"], ["19"], ["5", "9.975"], ["0"])
  const goods = fc.record({
    price: cents(0, 50_000),
    quantity: fc.integer({ min: 1, max: 5 }),
    off: fc.constantFrom(0, 0, 15, 33.3, 100),
    tax_included: fc.boolean(),
    rates,
  })
  const step = fc.record({
    action: fc.constantFrom("ship", "ship", "return", "goodwill", "reprice", "resize", "balance"),
    target: fc.nat(),
    amount: cents(1, 5000),
    plan: fc.boolean(),
  })
  const lives = fc.record({
    currency: fc.constantFrom("usd", "jpy", "kwd"),
    items: fc.array(goods, { minLength: 1, maxLength: 4 }),
    post: fc.record({ price: cents(0, 2000), rates }),
    steps: fc.array(step, { maxLength: 12 }),
  })

  function open({ currency, items, post }) {
    const lines = items.map(({ price, off, ...more }, index) => {
      const amount = price.times(more.quantity).times(off).div(100).toFixed()
      return line(`item-${index}`, price.toFixed(), {
        ...more,
        discounts: [{ code: "OFF", amount, tax_included: more.tax_included }],
      })
    })
    return new PaperOrder(
      [...lines, shipping(post.price.toFixed(), { rates: post.rates })],
      currency,
    )
  }

  function expectToAddUp(document) {
    for (const field of ["net_total", "tax_total", "total"]) {
      expect(sum(document.lines.map((one) => one[field])).eq(document[field])).toBe(true)
      expect(document.lines.filter((one) => one[field].startsWith("-"))).toEqual([])
    }
    for (const one of document.lines) {
      expect(sum([one.net_total, ...one.taxes.map(({ amount }) => amount)]).eq(one.total)).toBe(
        true,
      )
    }
  }

  it("sells at Medusa's totals, rounded, in lines that add up", () => {
    fc.assert(
      fc.property(lives, (life) => {
        const paper = open(life)
        const [sale, { total, tax }, currency] = [
          saleOf(paper.order),
          paper.totals(),
          new Currency(life.currency),
        ]
        expect([sale.total, sale.tax_total]).toEqual([currency.format(total), currency.format(tax)])
        expectToAddUp(sale)
      }),
      { seed: 1, numRuns: 300 },
    )
  })

  it("ends with invoices less credit notes equal to payments less refunds, whenever it is synced", () => {
    fc.assert(
      fc.property(lives, (life) => {
        const paper = open(life)
        const { order } = paper
        const currency = new Currency(life.currency)
        const bills = []
        let goodwill = decimal(0)
        const balance = () => {
          const due = paper.totals().total.minus(goodwill)
          const open = (due.isNegative() ? decimal(0) : due).minus(netCash(order.movements))
          if (open.gt(0)) paper.capture(open.toFixed())
          // As a merchant types it, and never more than there is.
          else if (open.lt(0))
            paper.refund(
              currency.round(open.negated()).gt(netCash(order.movements))
                ? open.negated().toFixed()
                : currency.format(open.negated()),
            )
        }
        const sync = () => {
          bills.push(...planBills(order, bills))
          expect(planBills(order, bills)).toEqual([])
          expect(booked(bills).gross.gte(0)).toBe(true)
        }

        balance()
        for (const { action, target, amount, plan } of life.steps) {
          const { id, quantity, returned } = paper.lines[target % life.items.length]
          const shipped = paper.shipped(id)
          if (action === "ship" && shipped < quantity) paper.ship({ [id]: 1 })
          if (action === "return" && returned < shipped) paper.receive(id, 1)
          if (action === "reprice") paper.edit(id, { unit_price: amount.toFixed(), discounts: [] })
          if (action === "resize")
            paper.edit(id, { quantity: Math.max(shipped, 1 + (target % 5)), discounts: [] })
          if (action === "balance" || action === "goodwill") balance()
          if (action === "goodwill" && netCash(order.movements).gt(amount)) {
            paper.refund(amount.toFixed())
            goodwill = goodwill.plus(amount)
          }
          if (plan) sync()
        }
        for (const { id, kind, quantity } of paper.lines) {
          if (kind === "item" && paper.shipped(id) < quantity)
            paper.ship({ [id]: quantity - paper.shipped(id) })
        }
        balance()
        sync()

        bills.forEach(expectToAddUp)
        expect(booked(bills).gross.toFixed()).toBe(netCash(cashOf(order)).toFixed())
        expect(booked(bills).tax.gte(0)).toBe(true)
        // The closing document hides no more than rounding.
        for (const { total } of bills.filter(({ reason }) => reason === "rounding")) {
          expect(decimal(total).lte(currency.unit.times(life.steps.length + 2))).toBe(true)
        }
      }),
      { seed: 2, numRuns: 500 },
    )
  })
})
