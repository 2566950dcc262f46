import type { RemoteRecord } from "../contract"
import { refusal } from "../refusal"
import { fields, type OdooApi } from "./api"

export interface Currency {
  id: number
  name: string
  decimal_places: number
}

export const CURRENCY_FIELDS = fields("name", "decimal_places")

export interface Totals {
  amount_total: number
  amount_tax: number
  currency_id: Currency
}

export const TOTALS_FIELDS = fields("amount_total", "amount_tax", { currency_id: CURRENCY_FIELDS })

export function money(amount: number, { decimal_places }: Currency): string {
  // Rounded first, so that a float just below zero does not read "-0.00".
  return Number(amount.toFixed(decimal_places)).toFixed(decimal_places)
}

export function sumOf<Item>(items: Item[], amountOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0)
}

export function readBack({ amount_total, amount_tax, currency_id }: Totals): Partial<RemoteRecord> {
  return {
    total: money(amount_total, currency_id),
    tax_total: money(amount_tax, currency_id),
    currency_code: currency_id.name.toLowerCase(),
  }
}

/** Odoo sends amounts as floats, which can be off in their last place. */
export function sameAmount(inOdoo: number, inStore: string): boolean {
  return Math.abs(inOdoo - Number(inStore)) < 0.00005
}

export function sameTotals(
  record: Totals,
  document: { total: string; tax_total: string; currency_code: string },
): boolean {
  return (
    sameAmount(record.amount_total, document.total) &&
    sameAmount(record.amount_tax, document.tax_total) &&
    record.currency_id.name === document.currency_code.toUpperCase()
  )
}

/** An order takes its currency from its pricelist, and ignores any other way of giving one. */
export function orderCurrency(
  api: OdooApi,
  code: string,
): Promise<{ currency_id: number; pricelist_id: number | null }> {
  const name = code.toUpperCase()
  return api.context.cached(`currency:${name}`, async () => {
    const [currency] = await api.search<{ is_current_company_currency: boolean }>(
      "res.currency",
      [["name", "=", name]],
      fields("is_current_company_currency"),
    )
    const missing = (what: string, where: string): Error =>
      refusal(`Order in ${name}`, `Odoo has no ${what} for ${name}`, `${where}, then retry.`)
    if (!currency) throw missing("active currency", "Activate it under Invoicing, Currencies")
    if (currency.is_current_company_currency)
      return { currency_id: currency.id, pricelist_id: null }

    const firstOf = async (model: string): Promise<number | undefined> =>
      (await api.search(model, [["currency_id", "=", currency.id]], {}, { limit: 1 }))[0]?.id
    const pricelist_id = await firstOf("product.pricelist")
    if (!pricelist_id) throw missing("pricelist", "Add one under Sales, Products, Pricelists")
    // Odoo would book the order at one to one.
    if (!(await firstOf("res.currency.rate"))) {
      throw missing("exchange rate", "Enter one under Invoicing, Currencies")
    }
    return { currency_id: currency.id, pricelist_id }
  })
}
