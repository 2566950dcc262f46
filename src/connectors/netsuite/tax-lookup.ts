// NetSuite cannot be asked which tax it would apply, so a code matches only where nothing else can be meant.
import type { Lookup, RemoteChoice } from "../contract"
import type { TaxValue } from "../documents"
import { withChoices } from "../fixed-list"
import { hasVat, NO_TAX, taxName } from "../taxes"
import type { NetSuiteApi } from "./api"
import { ifAllowed } from "./failures"
import { mayHaveRate, placedTaxCodes, type TaxCode } from "./tax-codes"

/** The country of the connection's subsidiary or, if that cannot be read, of every tax code. */
async function homeCountries(api: NetSuiteApi, codes: TaxCode[]): Promise<string[]> {
  const sql = "SELECT id, country FROM subsidiary WHERE id = ?"
  const [own] = (await ifAllowed(api.query<"country">(sql, [api.config.subsidiary ?? "1"]))) ?? []
  if (own?.country) return [own.country.toLowerCase()]
  return [...new Set(codes.flatMap(({ country }) => country ?? []))]
}

/** A tax engine books every place and rate under one code. */
const OF_AN_ENGINE = /^(avatax|avalara|taxjar|vertex)$/
const OF_NO_STATE = /^(us )?(sales )?tax$/

const nameOf = ({ label }: TaxCode): string => label.trim().toLowerCase()

/** Two states may have one rate, and two rates of VAT one name. Only a code's name says whose it is. */
function isKnownToFit(code: TaxCode, country: string, { place, rate }: TaxValue): boolean {
  const words: string[] = nameOf(code).match(/\p{L}+|\d+(?:[.,]\d+)?/gu) ?? []
  if (place?.province) return words.includes(place.province.toLowerCase())
  if (!hasVat(country) || code.rates.length) return true
  return words.some((word) => Number(word.replace(",", ".")) === Number(rate))
}

function matchIn(country: string, codes: TaxCode[], value: TaxValue): TaxCode[] {
  const there = codes.filter((code) => code.country === country)
  // Sales tax has countless local rates, which one code may take.
  const possible = there.filter((code) => !hasVat(country) || mayHaveRate(code, Number(value.rate)))
  const names = [value.code, value.label, taxName(value)].map((name) => name.trim().toLowerCase())
  const named = possible.filter(
    (code) => names.includes(nameOf(code)) && isKnownToFit(code, country, value),
  )
  if (named.length) return named
  const only = there.length === 1 ? nameOf(there[0]) : ""
  if (OF_AN_ENGINE.test(only)) return possible
  if (value.place?.province) return []
  if (hasVat(country)) return possible.filter(({ rates }) => rates.length)
  // A tax provider's taxes have no province, though each is some state's.
  return OF_NO_STATE.test(only) ? possible : []
}

export function taxLookup(
  api: NetSuiteApi,
  search: Lookup<never>["search"],
  byIds: NonNullable<Lookup<never>["byIds"]>,
): Lookup<TaxValue> {
  return {
    ...withChoices({ search, byIds }, [NO_TAX]),
    async match(values) {
      const codes = await placedTaxCodes(api)
      const homes = await homeCountries(api, codes)
      return values.map((value): RemoteChoice[] => {
        // With VAT, 0% is an export, a reverse charge or an exemption, each with its own box on the return.
        if (!Number(value.rate)) return homes.length && !homes.some(hasVat) ? [NO_TAX] : []
        const country = value.place?.country_code ?? (homes.length === 1 ? homes[0] : "")
        return matchIn(country, codes, value).map(({ id, label }) => ({ id, label }))
      })
    },
  }
}
