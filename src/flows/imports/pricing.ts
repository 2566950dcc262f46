import type { SourceLine, SourceOrder } from "../../connectors/source"
import { Currency, type Decimal, decimal, sum } from "../books/money"
import { type Part, roundParts, valueOf } from "../books/parts"
import { digest } from "../common/digest"
import { problem } from "../common/problem"

// Medusa stores no tax amounts: it multiplies by the rate, and does not round. So each tax is stored
// with the rate that yields exactly what the shop charged, such as 8.8844%. The rate that the shop
// states, such as 8.875%, is kept beside it as the nominal rate.

export interface PricedLine extends Omit<SourceLine, "subtotal" | "total" | "taxes"> {
  /**
   * Identifies the line by its content, without its product. Neither a line's id nor its SKU would
   * do: shops renumber lines, and report a product's present SKU on old orders.
   */
  key: string
  tax_included: boolean
  /** These two include the tax if `tax_included`. */
  unit_price: string
  discount: string
  taxes: { code: string; rate: string; nominal_rate: string }[]
}

const NOMINAL_DIGITS = 3

const taxOf = ({ taxes }: SourceLine): Decimal => sum(taxes.map(({ amount }) => amount))

function nominalRate(line: SourceLine, { rate, amount }: SourceLine["taxes"][number]): Decimal {
  if (rate) return decimal(rate)
  const total = decimal(line.total)
  return total.isZero()
    ? total
    : decimal(amount).times(100).div(total).decimalPlaces(NOMINAL_DIGITS)
}

function priceLine(
  currency: Currency,
  line: SourceLine,
  tax_included: boolean,
  [net, tax]: Decimal[],
): Omit<PricedLine, "key"> {
  const { subtotal, total, taxes: charged, ...rest } = line
  const chargedTax = taxOf(line)
  const taxes = charged.map((one) => {
    const nominal = nominalRate(line, one)
    const share = tax.times(one.amount).times(100)
    const rate = net.isZero() || chargedTax.isZero() ? nominal : share.div(chargedTax.times(net))
    return { code: one.code, rate: rate.toFixed(), nominal_rate: nominal.toFixed() }
  })
  const paid = tax_included ? net.plus(tax) : net
  const rates = sum(tax_included ? taxes.map(({ nominal_rate }) => nominal_rate) : [])
  const beforeDiscount = currency.round(rates.shiftedBy(-2).plus(1).times(subtotal))
  const discounted = line.kind === "item" && decimal(subtotal).gt(total) && beforeDiscount.gt(paid)
  const listed = discounted ? beforeDiscount : paid
  return {
    ...rest,
    tax_included,
    unit_price: listed.div(line.quantity).toFixed(),
    discount: listed.minus(paid).toFixed(),
    taxes,
  }
}

/**
 * How far the lines may be from the order's totals. The shop may have rounded each line, tax and
 * coupon separately, and a shop that shows no decimals has rounded them to whole units.
 */
function toleranceOf(currency: Currency, order: SourceOrder): Decimal {
  const amounts = order.lines
    .flatMap(({ total, taxes }) => [total, ...taxes.map(({ amount }) => amount)])
    .map(decimal)
  const usual = currency.unit.times(amounts.length + order.coupon_codes.length).div(2)
  const [total, tax] = [order.total, order.tax_total].map(decimal)
  if (!total.isInteger() || !tax.isInteger() || tax.isZero()) return usual
  return usual.plus(sum(amounts.map((amount) => amount.minus(amount.integerValue()).abs())))
}

/** Lines from which Medusa arrives at exactly the shop's total and tax. */
export function priceOrder(order: SourceOrder): PricedLine[] {
  const currency = new Currency(order.currency_code)
  const lines = order.lines.filter(({ quantity }) => quantity > 0)
  const parts = lines.map((line): Part => ({
    id: null,
    kind: "item",
    title: line.title,
    product: null,
    quantity: line.quantity,
    tax_included: order.tax_included,
    taxes: [],
    gross: taxOf(line).plus(line.total).toFixed(),
    tax: taxOf(line).toFixed(),
  }))
  const found = valueOf(parts)
  const stated = { gross: currency.round(order.total), tax: currency.round(order.tax_total) }
  const refuse = (what: string): never => {
    throw problem(`Order #${order.number} does not add up: ${what}`, {
      cause: "the order's totals do not add up",
      remedy: "Correct or recalculate the order in its shop, or set it to done.",
    })
  }
  const tolerance = toleranceOf(currency, { ...order, lines })
  for (const [field, name] of [
    ["gross", "total"],
    ["tax", "tax"],
  ] as const) {
    if (found[field].minus(stated[field]).abs().lte(tolerance)) continue
    const [own, said] = [found[field], stated[field]].map((amount) => currency.format(amount))
    refuse(`by its lines the ${name} is ${own}, but it says ${said}`)
  }

  const repeats = new Map<string, number>()
  return roundParts(currency, parts, stated).lines.map(({ net_total, tax_total }, index) => {
    const [net, tax] = [net_total, tax_total].map(decimal)
    const line = lines[index]
    if (!tax.isZero() && (net.isZero() || taxOf(line).isZero()))
      refuse(`"${line.title}" has tax but no price or rate`)
    const priced = priceLine(currency, line, order.tax_included, [net, tax])
    const content = digest({ ...priced, product: null })
    repeats.set(content, (repeats.get(content) ?? 0) + 1)
    return { ...priced, key: `${content}:${repeats.get(content)}` }
  })
}
