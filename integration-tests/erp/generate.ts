import { FREE_SHIPPING_BUYER, PRODUCTS, PROMOTIONS, REGIONS, type Promotion } from "./catalogue"
import { dice } from "./dice"
import { Exact } from "./exact"
import { OrderModel } from "./model"

/** Lines are named by their index, and payments too: the checkout's is 0. */
export type Action =
  | { do: "capture"; amount?: number }
  | { do: "pay"; amount: number }
  | { do: "refund"; payment: number; amount: number }
  | { do: "edit"; line: number; quantity: number }
  | { do: "add"; sku: string; quantity: number }
  | {
      do: "ship"
      by: "store" | "remote"
      lines: { line: number; sku: string; quantity: number }[]
      /** What the remote must hold before its warehouse can pack the parcel. */
      before: OrderModel["progress"]
    }
  | { do: "return"; line: number; quantity: number }
  | { do: "exchange"; line: number; quantity: number; sku: string; shipping: number }
  | { do: "cancel" }

/** `balance` lets the player check that the model and the store agree on what happened. */
export type Step = Action & { balance?: number }
export type RandomOrder = ReturnType<typeof generateOrder>

/** The same seed and index always give the same order, whatever other orders there are. */
export function generateOrder(seed: number, index: number, regions = REGIONS) {
  const { chance, upTo, pick } = dice(`${seed}:${index}`)

  const region = regions[index % regions.length]
  const promotion = chance(0.5) ? pick(Object.keys(PROMOTIONS) as Promotion[]) : undefined
  const model = new OrderModel(region)
  const { lines } = model
  const newSku = () =>
    pick(PRODUCTS.filter(({ sku }) => !lines.some((line) => line.sku === sku))).sku
  for (let count = upTo(3); count; count--) model.add(newSku(), upTo(4))
  const items = Object.fromEntries(lines.map(({ sku, quantity }) => [sku, quantity]))
  // Few buyers, so that orders race to create the same customer.
  const email = chance(0.1) ? FREE_SHIPPING_BUYER : `buyer${seed}-${upTo(20)}@example.test`
  if (email !== FREE_SHIPPING_BUYER) model.chargeShipping()
  if (promotion) model.promote(promotion)
  const total = model.balance.round(9)

  const steps: Step[] = []
  const record = (action: Action) => steps.push({ ...action, balance: model.balance.round(9) })
  const share = (amount: Exact, most: number) => model.round(amount.times(upTo(most)).over(100))
  let uncaptured = model.balance
  const refundable = [Exact.of(0)]

  const capture = (amount?: number) => {
    const taken = Exact.of(amount ?? uncaptured)
    uncaptured = uncaptured.minus(taken)
    refundable[0] = refundable[0].plus(taken)
    model.capture(taken)
    record({ do: "capture", amount })
  }
  /** After a first capture, Medusa wants to be told how much is left. */
  const captureRest = () => {
    if (uncaptured.isPositive) capture(model.payments.length ? model.round(uncaptured) : undefined)
    uncaptured = Exact.of(0)
  }
  const refund = (wanted: number) => {
    for (let payment = 0, left = Exact.of(wanted); payment < refundable.length; payment++) {
      const amount = Math.min(model.round(left), model.round(refundable[payment]))
      if (amount <= 0) continue
      left = left.minus(amount)
      refundable[payment] = refundable[payment].minus(amount)
      model.refund(amount)
      record({ do: "refund", payment, amount })
    }
  }
  /** Collects or refunds the balance as the admin shows it, rounded. */
  const settle = () => {
    captureRest()
    const amount = model.round(model.balance)
    if (amount <= 0) return refund(-amount)
    refundable.push(Exact.of(amount))
    model.capture(Exact.of(amount))
    record({ do: "pay", amount })
  }
  const edit = () => {
    // Confirming an edit cancels what is authorized but not captured.
    if (model.payments.length) captureRest()
    uncaptured = Exact.of(0)
    if (chance(0.3)) {
      const { sku, quantity } = lines[model.add(newSku(), upTo(2))]
      return record({ do: "add", sku, quantity })
    }
    const line = upTo(lines.length) - 1
    const counts = [1, 2, 5].filter(
      (count) => count !== lines[line].quantity && model.canBe(line, count),
    )
    const quantity = pick(lines.length > 1 ? [0, ...counts] : counts)
    lines[line].quantity = quantity
    record({ do: "edit", line, quantity })
  }
  const ship = (portion: (open: number) => number) => {
    const before = model.progress
    const parcel = lines
      .map(({ sku, quantity, shipped }, line) => ({
        line,
        sku,
        quantity: portion(quantity - shipped),
      }))
      .filter(({ quantity }) => quantity)
    for (const { line, quantity } of parcel) lines[line].shipped += quantity
    if (parcel.length) record({ do: "ship", by: pick(["store", "remote"]), lines: parcel, before })
  }
  const takeBack = () => {
    const line = lines.indexOf(pick(lines.filter(({ shipped, returned }) => shipped > returned)))
    const quantity = upTo(lines[line].shipped - lines[line].returned)
    model.receive(line, quantity)
    return { line, quantity }
  }
  const keepsGoods = () => lines.some(({ quantity, returned }) => quantity > returned)

  const live = () => {
    if (chance(0.25)) capture(share(uncaptured, 80))
    else if (chance(0.8)) capture()
    if (chance(0.1)) {
      model.cancel()
      return steps.push({ do: "cancel" })
    }
    if (chance(0.3)) {
      edit()
      settle()
    }
    if (chance(0.35)) {
      ship((open) => upTo(open + 1) - 1)
      if (chance(0.2)) return
    }
    ship((open) => open)
    settle()
    if (chance(0.2)) {
      const back = takeBack()
      const { sku } = pick(PRODUCTS)
      const shipping = pick([0, region.shipping_price])
      model.add(sku, 1)
      model.chargeShipping(shipping)
      record({ do: "exchange", ...back, sku, shipping })
      settle()
      ship((open) => open)
    }
    if (chance(0.3)) {
      record({ do: "return", ...takeBack() })
      if (chance(0.1)) return
      settle()
    }
    if (chance(0.25) && keepsGoods()) {
      refund(share(Exact.sum(model.payments).minus(Exact.sum(model.refunds)), 40))
    }
  }
  live()

  return { index, region, promotion, email, items, total, steps, expected: model.expected }
}
