import { fields, type OdooApi } from "./api"
import { ownCompany } from "./company"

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

/** Nearest to the company's main revenue account first, since the charts keep the plain ones together. */
function taxedAccounts(api: OdooApi): Promise<TaxedAccount[]> {
  return api.context.cached("taxed-accounts", async () => {
    const { id, lineage } = await ownCompany(api)
    const { income_account_id: main } = await api.read<{ income_account_id: Account | false }>(
      "res.company",
      id,
      fields({ income_account_id: ACCOUNT_FIELDS }),
      "company",
    )
    const accounts = await api.search<TaxedAccount>(
      "account.account",
      [
        ["company_ids", "in", lineage],
        ["account_type", "=", "income"],
        ["tax_ids", "!=", false],
      ],
      { ...ACCOUNT_FIELDS, ...fields({ tax_ids: fields("amount") }) },
    )
    const distance = ({ code }: Account): number =>
      Math.abs(parseInt(code) - (main ? parseInt(main.code) : 0))
    return accounts.toSorted((a, b) => distance(a) - distance(b))
  })
}

/** The account for a line with these taxes, if the one that Odoo has picked is for another rate. */
export async function accountInstead(
  api: OdooApi,
  picked_id: number,
  tax_ids: number[],
): Promise<Account | undefined> {
  if ((await ownCompany(api)).country_code !== "de") return undefined
  const accounts = await taxedAccounts(api)
  const picked = accounts.find(({ id }) => id === picked_id)
  const fitting = accounts.find((one) => one.tax_ids.some(({ id }) => tax_ids.includes(id)))
  if (!picked || !fitting) return undefined
  const rates = fitting.tax_ids.map(({ amount }) => amount)
  return picked.tax_ids.some(({ amount }) => rates.includes(amount)) ? undefined : fitting
}
