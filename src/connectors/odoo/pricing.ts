import { MathBN } from "@medusajs/framework/utils"
import { JobError } from "../../modules/queue/job-error"
import type { Line } from "../documents"
import { fields, type OdooApi } from "./api"

export interface Tax {
  id: number
  name: string
  amount: number
  price_include: boolean
}

export interface Pricing {
  price_unit: number
  discount: number
  tax_ids: number[]
  extra_tax_data: Record<string, unknown>
}

export type TaxOrGroup = Tax & { children_tax_ids: Tax[] }

const MEMBER_FIELDS = fields("name", "amount", "price_include")
export const TAX_FIELDS = { ...MEMBER_FIELDS, ...fields({ children_tax_ids: MEMBER_FIELDS }) }

export function membersOf(tax: TaxOrGroup): Tax[] {
  return tax.children_tax_ids.length ? tax.children_tax_ids : [tax]
}

/**
 * The values that give a line exactly the store's net and tax. Odoo would round in its own way, so
 * the amounts are pinned in `extra_tax_data`, as Odoo does for its down payments. It honours the
 * pin for as long as nobody changes the line's price, quantity or taxes.
 */
export async function priceLine(api: OdooApi, line: Line, currency_id: number): Promise<Pricing> {
  const mapped = (await Promise.all(line.taxes.map((tax) => odooTax(api, tax)))).flat()
  const shares = mapped.flatMap(({ parts }) => parts)
  return { ...pin(line, shares, currency_id), tax_ids: [...new Set(mapped.map(({ id }) => id))] }
}

/** `shares` are the amounts of the line's taxes, with a group given as its members. */
export function pin(
  line: Pick<Line, "net_total" | "quantity">,
  shares: { tax: Tax; amount: string }[],
  currency_id: number,
): Omit<Pricing, "tax_ids"> {
  const included = shares.filter(({ tax }) => tax.price_include).map(({ amount }) => amount)
  const price_unit = MathBN.div(MathBN.sum(line.net_total, ...included), line.quantity).toNumber()
  const net = Number(line.net_total)
  const amounts = [...Map.groupBy(shares, ({ tax }) => tax.id)].map(([id, same]) => {
    const amount = MathBN.sum(...same.map((share) => share.amount)).toNumber()
    return [id, { base_amount_currency: net, tax_amount_currency: amount }]
  })
  return {
    price_unit,
    // Odoo rounds a discount to two decimals of a percent, so it goes into the price instead.
    discount: 0,
    extra_tax_data: {
      currency_id,
      price_unit,
      discount: 0,
      quantity: line.quantity,
      manual_total_excluded_currency: net,
      manual_tax_amounts: Object.fromEntries(amounts),
    },
  }
}

/** Odoo's tax for one of the store's, if it needs one, with the amount of each tax in a group. */
async function odooTax(
  api: OdooApi,
  value: Line["taxes"][number],
): Promise<{ id: number; parts: { tax: Tax; amount: string }[] }[]> {
  const { mapped, mappedIfAny, cached } = api.context
  const { amount, ...key } = value
  const id = await (Number(key.rate) ? mapped : mappedIfAny)("tax", key)
  if (!id) return []

  const tax = await cached(`tax:${id}`, () =>
    api.read<TaxOrGroup>("account.tax", id, TAX_FIELDS, "tax"),
  )
  const members = membersOf(tax)
  const rate = MathBN.sum(...members.map((member) => member.amount))
  // A pinned amount would otherwise hide that the tax is reported under the wrong rate.
  if (rate.minus(key.rate).abs().gte(0.0001)) {
    const cause = `tax "${key.label}" is ${key.rate}%, but Odoo's "${tax.name}" is ${rate}%`
    throw new JobError("validation", `The store's ${cause}`, {
      cause,
      remedy: "Map it to an Odoo tax with the same rate, then retry.",
    })
  }

  const digits = amount.split(".")[1]?.length ?? 0
  const upTo = (count: number): string => {
    const covered = MathBN.sum(0, ...members.slice(0, count).map((member) => member.amount))
    return covered.eq(rate) ? amount : covered.times(amount).div(rate).toFixed(digits)
  }
  const parts = members.map((member, index) => ({
    tax: member,
    amount: MathBN.sub(upTo(index + 1), index ? upTo(index) : 0).toFixed(),
  }))
  return [{ id: tax.id, parts }]
}
