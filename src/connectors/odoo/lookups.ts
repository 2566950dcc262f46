import type { Lookup, RemoteChoice, Remote } from "../contract"
import type { StoreValue, TaxValue } from "../documents"
import { fields, literal, type Domain, type OdooApi } from "./api"
import { archivedAmong } from "./products"
import { statusLookup } from "./statuses"

interface Named {
  id: number
  display_name: string
}

const toChoice = ({ id, display_name }: Named): RemoteChoice => ({
  id: String(id),
  label: display_name,
})

const same = (a: string | false | undefined, b: string): boolean =>
  Boolean(a) && String(a).trim().toLowerCase() === b.trim().toLowerCase()

export function lookups(api: OdooApi): Remote["lookups"] {
  const cashJournals: Domain = [["type", "in", ["bank", "cash", "credit"]]]
  return {
    sku: skuLookup(api),
    tax: taxLookup(api),
    // Were the only warehouse a match, two store locations could each sell all of its stock.
    location: nameLookup(api, "stock.warehouse", [], { orAny: false }),
    shipping_method: nameLookup(api, "delivery.carrier", [], { orAny: true }),
    payment_method: nameLookup(api, "account.journal", cashJournals, { orAny: true }),
    status: statusLookup,
  }
}

export function searchByName(api: OdooApi, model: string, domain: Domain): Lookup<never>["search"] {
  return async (text) => {
    const named: Domain = text.trim() ? [["display_name", "ilike", literal(text)]] : []
    const found = await api.search<Named>(model, [...domain, ...named], fields("display_name"), {
      limit: 50,
    })
    return found.map(toChoice)
  }
}

function skuLookup(api: OdooApi): Lookup<StoreValue> {
  return {
    search: searchByName(api, "product.product", [["sale_ok", "=", true]]),
    async successors(ids) {
      const archived = await archivedAmong(api, ids.map(Number))
      return new Map(
        [...archived].flatMap(([id, successor]) =>
          successor ? [[String(id), String(successor)]] : [],
        ),
      )
    },
    async match(values) {
      const products = await api.search<Named & { default_code: string }>(
        "product.product",
        [["default_code", "in", values.map(({ key }) => key)]],
        fields("display_name", "default_code"),
      )
      const bySku = Map.groupBy(products, ({ default_code }) => default_code)
      return values.map(({ key }) => (bySku.get(key) ?? []).map(toChoice))
    },
  }
}

function taxLookup(api: OdooApi): Lookup<TaxValue> {
  const salesTaxes: Domain = [["type_tax_use", "=", "sale"]]
  return {
    search: searchByName(api, "account.tax", salesTaxes),
    async match(values) {
      const taxes = await api.search<
        Named & { name: string; amount: number; price_include: boolean }
      >(
        "account.tax",
        [...salesTaxes, ["amount_type", "=", "percent"]],
        fields("display_name", "name", "amount", "price_include"),
      )
      return values.map(({ rate, included, code, label }) => {
        const atRate = taxes.filter(({ amount }) => Math.abs(amount - Number(rate)) < 0.0001)
        const alike = prefer(atRate, (tax) => tax.price_include === included)
        return prefer(alike, ({ name }) => same(name, code) || same(name, label)).map(toChoice)
      })
    },
  }
}

/** For short lists. With `orAny`, all are matches where no name is, so that a sole one is used. */
function nameLookup(
  api: OdooApi,
  model: string,
  domain: Domain,
  { orAny }: { orAny: boolean },
): Lookup<StoreValue> {
  return {
    search: searchByName(api, model, domain),
    async match(values) {
      const specification = fields("display_name", "name")
      const all = await api.search<Named & { name: string }>(model, domain, specification)
      return values.map(({ label }) => {
        const named = all.filter(({ name }) => same(name, label))
        return (named.length || !orAny ? named : all).map(toChoice)
      })
    },
  }
}

function prefer<Item>(items: Item[], isBetter: (item: Item) => boolean): Item[] {
  return items.some(isBetter) ? items.filter(isBetter) : items
}
