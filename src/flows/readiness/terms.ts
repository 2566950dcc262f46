import type { TaxValue } from "../../connectors/documents"
import { customValueOf } from "../../connectors/mapping-keys"
import { isInEu, zeroTaxIn } from "../../connectors/taxes"
import type { SalesRegion, StoreOutline } from "../../medusa/read/readiness"
import { searchValues } from "../../medusa/read/values"
import { queueService } from "../../modules/queue"
import type { Gap, Readiness } from "../../types/readiness"
import type { Session } from "../connections/session"
import { paymentMethodValue, readTaxes, STORED_VALUE } from "../mappings/store-values"
import { isOn } from "../records/registry"
import { stockSourceOf } from "../stock/requests"
import { describeGap, isAbout, refusalOf, unmatched } from "./gaps"
import { wronglyMappedTaxes } from "./mapped-taxes"
import { sampleDocument, sampleLine } from "./sample"

// Everything but the products that an order can meet: its tax, currency, warehouse and methods.

export type Gaps = Partial<Omit<Readiness, "ready">>
type Check = (session: Session, store: StoreOutline & { regions: SalesRegion[] }) => Promise<Gaps>

const ALL = Number.MAX_SAFE_INTEGER

const taxes: Check = async (session, { regions }) => {
  const countries = regions.flatMap((region) => region.countries)
  const untaxed = (country_code: string, is_business: boolean): TaxValue =>
    zeroTaxIn({ country_code, province: null, is_business })
  const rates = (await readTaxes(session.sync.db)).filter(({ place }) =>
    countries.some(({ country_code }) => country_code === place?.country_code),
  )
  const all = [
    ...rates,
    ...countries.flatMap(({ country_code, rate }) =>
      rate === null ? untaxed(country_code, false) : [],
    ),
  ]
  // The store cannot tell whether its checkout ever waives the tax for a VAT number.
  const forBusinesses = [
    ...all.filter(({ place }) => place?.is_business && isInEu(place.country_code)),
    ...countries.flatMap(({ country_code }) =>
      isInEu(country_code) ? untaxed(country_code, true) : [],
    ),
  ]
  const forConsumers = all.filter(({ place }) => !place?.is_business)
  return {
    findings: [
      ...(await unmatched(session, "tax", forConsumers)),
      ...(await wronglyMappedTaxes(session, regions, forConsumers)),
    ],
    advice: await unmatched(session, "tax", forBusinesses),
  }
}

const currencies: Check = async (session, { regions }) => {
  const findings: Gap[] = []
  for (const key of new Set(regions.map(({ currency_code }) => currency_code))) {
    const sample = sampleDocument(session, { currency_code: key, countries: [] }, [])
    const failure = await refusalOf(session.remote.orders?.check?.(sample))
    if (failure)
      findings.push({
        kind: "currency",
        key,
        label: key.toUpperCase(),
        message: describeGap(failure),
      })
  }
  return { findings }
}

const locations: Check = async (session) => {
  const all = await searchValues(session.sync.db, "location", "", ALL)
  const gaps = await unmatched(session, "location", all)
  const syncsNone =
    !!stockSourceOf(session) && isOn(session, "inventory") && gaps.length === all.length
  const consequence = syncsNone
    ? "Stock sync is on, and syncs no location."
    : "Its stock is not synced, and its orders go to the default warehouse."
  const told = gaps.map((gap) => ({ ...gap, message: `${gap.message} ${consequence}` }))
  return syncsNone ? { findings: told } : { advice: told }
}

/** Some remotes can do without a match, so each is asked about an order with that method. */
const shippingMethods: Check = async (session, { regions }) => {
  const { orders } = session.remote
  const all = await searchValues(session.sync.db, "shipping_method", "", ALL)
  const isNeeded = async (gap: Gap): Promise<boolean> => {
    for (const region of regions) {
      const sample = sampleDocument(session, region, [sampleLine("shipping", gap)])
      const failure = await refusalOf(orders?.check?.(sample))
      if (!failure) return false
      if (isAbout(gap.kind, failure)) return true
    }
    return false
  }
  const findings: Gap[] = []
  for (const gap of await unmatched(session, "shipping_method", all))
    if (!orders?.check || (await isNeeded(gap))) findings.push(gap)
  return { findings }
}

const paymentMethods: Check = async (session, store) => {
  if (!session.remote.payments || !isOn(session, "payment")) return {}
  const inUse = new Set([...store.stored_value, ...(store.sells_gift_cards ? STORED_VALUE : [])])
  const values = [
    ...store.payment_providers.map((provider) => paymentMethodValue(provider)),
    ...[...inUse].map((reference) => paymentMethodValue(reference, true)),
  ]
  return { findings: await unmatched(session, "payment_method", values) }
}

const customLines: Check = async (session, { has_custom_lines }) => {
  const gaps = await unmatched(session, "sku", [customValueOf("sku") ?? []].flat())
  const message =
    "No product is chosen for the lines that are typed into a draft order, or for imported fees."
  const told = gaps.map((gap) => ({ ...gap, message }))
  return has_custom_lines ? { findings: told } : { advice: told }
}

const timeZone: Check = async ({ container, remote }) => {
  if (!remote.invoices || (await queueService(container).getSettings()).time_zone) return {}
  const message =
    "The shop's time zone is not set, so documents are dated by UTC. Set it in the hub's settings."
  return { findings: [{ kind: "time_zone", key: "time_zone", label: "Time zone", message }] }
}

export const TERM_CHECKS = [
  timeZone,
  currencies,
  locations,
  taxes,
  shippingMethods,
  paymentMethods,
  customLines,
]
