import type { TaxPlace } from "../documents"
import { fields, type OdooApi } from "./api"
import { ownCompany } from "./company"
import { totalRateOf } from "./taxes"

// In German books a revenue account stands for one rate of VAT. Odoo picks it by the product's own
// tax, so a line on which the store charged another, such as a book in a set, needs another account.

export interface Account {
  id: number
  code: string
  name: string
}

interface TaxedAccount extends Account {
  tax_ids: { id: number; amount: number }[]
}

export const ACCOUNT_FIELDS = fields("code", "name")

/** SKR03 and SKR04 keep round numbers, such as 8400, for plain sales. The others are for commissions and the like. */
const isPlain = ({ code }: Account): boolean => /^\d\d0+$/.test(code)

function taxedAccounts(api: OdooApi, company_ids: number[]): Promise<TaxedAccount[]> {
  return api.context.cached("taxed-accounts", () =>
    api.search<TaxedAccount>(
      "account.account",
      [
        ["company_ids", "in", company_ids],
        ["account_type", "=", "income"],
        ["tax_ids", "!=", false],
      ],
      { ...ACCOUNT_FIELDS, ...fields({ tax_ids: fields("amount") }) },
      { order: "code" },
    ),
  )
}

/** The account for a line with these taxes, if the one that Odoo has picked is for another rate. */
export async function accountInstead(
  api: OdooApi,
  picked_id: number,
  tax_ids: number[],
  place: TaxPlace | undefined,
): Promise<Account | undefined> {
  const { country_code, lineage } = await ownCompany(api)
  const rate = country_code === "de" ? await totalRateOf(api, tax_ids) : 0
  // At 0% the account depends on why the sale is untaxed, which only its fiscal position tells.
  if (!rate) return undefined
  const accounts = await taxedAccounts(api, lineage)
  const atRate = accounts.filter((one) => one.tax_ids.some(({ amount }) => amount === rate))
  const isPicked = ({ id }: Account): boolean => id === picked_id
  if (!accounts.some(isPicked) || atRate.some(isPicked)) return undefined
  const withTax = atRate.filter((one) => one.tax_ids.some(({ id }) => tax_ids.includes(id)))
  // Abroad, a tax that no account lists is another country's, even at a German rate.
  const isAbroad = (place?.country_code ?? country_code) !== country_code
  return withTax.find(isPlain) ?? withTax.at(0) ?? (isAbroad ? undefined : atRate.find(isPlain))
}
