import { MathBN } from "@medusajs/framework/utils"
import { JobError } from "../../modules/queue/job-error"
import type { Line, TaxPlace, TaxValue } from "../documents"
import { everyTaxIn, hasVat, NO_TAX, zeroTaxIn } from "../taxes"
import { sameName } from "../text"
import { fields, type OdooApi } from "./api"
import { ownCompany } from "./company"

// Which of Odoo's taxes a line gets: the merchant's mapping; else what Odoo itself would apply, if
// its rate is the store's; else the only one that Odoo has at that rate for that country.

export interface Tax {
  id: number
  name: string
  amount: number
  price_include: boolean
}

export type TaxOrGroup = Tax & { children_tax_ids: Tax[] }
type PlacedTax = TaxOrGroup & { country_code: string | false; fiscal_position_ids: number[] }

const MEMBER_FIELDS = fields("name", "amount", "price_include")
export const TAX_FIELDS = { ...MEMBER_FIELDS, ...fields({ children_tax_ids: MEMBER_FIELDS }) }

export function membersOf(tax: TaxOrGroup): Tax[] {
  return tax.children_tax_ids.length ? tax.children_tax_ids : [tax]
}

/** What Odoo would put on a line by itself. */
export interface Proposal {
  tax_ids: number[]
  /** A service that has no tax on its product is meant to have none, as a gift card is. */
  isService?: boolean
  /** `staff` chose these taxes. Those of an `invoice` must be reversed as they are, whatever is mapped now. */
  from?: "staff" | "invoice"
}

export interface Jurisdiction {
  /** Without it, the sale is taken to be at home. */
  place: TaxPlace | undefined
  fiscal_position_id: number | false
}

/** Odoo's taxes for one or all of a line's, and the amount that the store charged for them. */
export interface Charge {
  taxes: PlacedTax[]
  amount: string
}

function readTax(api: OdooApi, id: number | string): Promise<PlacedTax> {
  const specification = { ...TAX_FIELDS, ...fields("country_code", "fiscal_position_ids") }
  return api.context.cached(`tax:${id}`, () =>
    api.read<PlacedTax>("account.tax", id, specification, "tax"),
  )
}

const rateOf = (taxes: TaxOrGroup[]): string =>
  MathBN.sum(0, ...taxes.flatMap(membersOf).map(({ amount }) => amount)).toFixed()

export async function totalRateOf(api: OdooApi, tax_ids: number[]): Promise<number> {
  return Number(rateOf(await Promise.all(tax_ids.map((id) => readTax(api, id)))))
}

const isSameRate = (a: string, b: string): boolean => MathBN.sub(a, b).abs().lt(0.0001)

/** Whether these are the line's taxes in all. Gives the charges if they are. */
export async function chargesAs(
  api: OdooApi,
  line: Line,
  tax_ids: number[],
): Promise<Charge[] | undefined> {
  const taxes = await Promise.all(tax_ids.map((id) => readTax(api, id)))
  const rate = MathBN.sum(0, ...line.taxes.map((tax) => tax.rate)).toFixed()
  if (!isSameRate(rateOf(taxes), rate)) return undefined
  // Where they agree one by one, each keeps the store's own amount.
  const free = new Set(taxes)
  const pairs = line.taxes.flatMap(({ rate: wanted, amount }) => {
    const tax = [...free].find((one) => isSameRate(rateOf([one]), wanted))
    return tax && free.delete(tax) ? [{ taxes: [tax], amount }] : []
  })
  return free.size || pairs.length < line.taxes.length ? [{ taxes, amount: line.tax_total }] : pairs
}

/** With no fiscal position for the buyer, Odoo proposes its home taxes to the whole world. */
async function proposedCharges(
  api: OdooApi,
  line: Line,
  proposal: Proposal,
  { place, fiscal_position_id }: Jurisdiction,
): Promise<Charge[] | undefined> {
  const charges = await chargesAs(api, line, proposal.tax_ids)
  if (!proposal.tax_ids.length)
    return proposal.isService && line.kind === "item" ? charges : undefined
  const applies = (tax: PlacedTax): boolean =>
    !place?.country_code ||
    sameName(tax.country_code, place.country_code) ||
    tax.fiscal_position_ids.includes(Number(fiscal_position_id))
  return proposal.from || charges?.every(({ taxes }) => taxes.every(applies)) ? charges : undefined
}

export async function chargesOf(
  api: OdooApi,
  line: Line,
  jurisdiction: Jurisdiction,
  proposal: Proposal | undefined,
): Promise<Charge[]> {
  const reversed = proposal?.from === "invoice" && (await chargesAs(api, line, proposal.tax_ids))
  if (reversed) return reversed
  const { place } = jurisdiction
  const none = place ? [{ ...zeroTaxIn(place), amount: line.tax_total }] : []
  const values = line.taxes.length ? line.taxes : none
  const mappings = await Promise.all(values.map((value) => api.context.mapping("tax", value)))
  if (proposal && !mappings.some(Boolean)) {
    const proposed = await proposedCharges(api, line, proposal, jurisdiction)
    if (proposed) return proposed
  }

  const isUntaxed = values.every(({ rate }) => !Number(rate))
  const charges = values.map(async ({ amount, ...value }, index): Promise<Charge[]> => {
    const mapping = mappings[index]
    // Beside a real tax, one of 0% says nothing.
    if (!mapping && !Number(value.rate) && !isUntaxed) return []
    if (!mapping && isUntaxed && proposal?.tax_ids.length)
      await refuseIfOdooWouldTax(api, value, proposal)
    const id = await api.context.mapped("tax", value)
    const taxes = id === NO_TAX.id ? [] : [await readTax(api, id)]
    const takesAnyRate =
      mapping?.key === everyTaxIn(place?.country_code ?? "").key && taxes.length > 0
    if (!takesAnyRate) assertSameRate(value, taxes)
    return [{ taxes, amount }]
  })
  return (await Promise.all(charges)).flat()
}

const mapFix = ({ key, label }: TaxValue): Record<string, unknown> => ({
  fix: { type: "map", kind: "tax", key, label },
})

/** Odoo knows more than the store does, such as that a VAT number is not valid. */
async function refuseIfOdooWouldTax(
  api: OdooApi,
  value: TaxValue,
  proposal: Proposal,
): Promise<void> {
  if (!hasVat((await ownCompany(api)).country_code ?? "")) return
  const taxes = await Promise.all(proposal.tax_ids.map((id) => readTax(api, id)))
  const names = taxes.map(({ name }) => `"${name}"`).join(" and ")
  throw new JobError(
    "validation",
    `The store charged ${value.label}, where Odoo would apply ${names}`,
    {
      cause: `unknown tax "${value.label}"`,
      remedy: `Map it to Odoo's export, reverse-charge or exempt tax, or to "${NO_TAX.label}". If the buyer is a business, put their VAT number on the order. Then retry.`,
      details: mapFix(value),
    },
  )
}

/** A pinned amount would otherwise hide that the tax is reported under the wrong rate. */
function assertSameRate(value: TaxValue, taxes: PlacedTax[]): void {
  const rate = rateOf(taxes)
  if (isSameRate(rate, value.rate)) return
  const name = taxes[0]?.name ?? NO_TAX.label
  const cause = `tax "${value.label}" is ${value.rate}%, but Odoo's "${name}" is ${rate}%`
  throw new JobError("validation", `The store's ${cause}`, {
    cause,
    remedy: "Map it to an Odoo tax with the same rate, then retry.",
    details: mapFix(value),
  })
}

/**
 * The fiscal position that goes with these taxes. It chooses the revenue account and the invoice's legal
 * note, so a tax that was mapped, such as one for exports, brings its own.
 */
export async function positionFor(
  api: OdooApi,
  tax_ids: number[],
  detected: number | false,
): Promise<number | false> {
  const taxes = await Promise.all([...new Set(tax_ids)].map((id) => readTax(api, id)))
  const owners = taxes.map((tax) => tax.fiscal_position_ids).filter(({ length }) => length)
  if (!owners.length || owners.some((ids) => ids.includes(Number(detected)))) return detected
  return owners[0].find((id) => owners.every((ids) => ids.includes(id))) ?? detected
}
