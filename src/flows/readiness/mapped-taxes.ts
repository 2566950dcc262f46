import type { TaxValue } from "../../connectors/documents"
import type { SalesRegion } from "../../medusa/read/readiness"
import type { StoreLine } from "../../medusa/types"
import type { Failure } from "../../modules/queue"
import type { Gap } from "../../types/readiness"
import type { Session } from "../connections/session"
import { describeGap, isAbout, refusalOf } from "./gaps"
import { sampleDocument, sampleItem } from "./sample"

type MappedTax = TaxValue & { remote_id: string }

/** One of a country's taxes for each mapping, since one mapping can stand for thousands of local rates. */
async function oneForEachMapping({ mapper }: Session, taxes: TaxValue[]): Promise<MappedTax[]> {
  // A mapping may hold only for prices with tax, or only for those without.
  const all = taxes.flatMap((tax) => [true, false].map((included) => ({ ...tax, included })))
  const mappings = await Promise.all(all.map((tax) => mapper.mapping("tax", tax)))
  const found = new Map<string, MappedTax>()
  for (const [index, tax] of all.entries()) {
    const mapping = mappings[index]
    if (mapping)
      found.set(`${tax.place?.country_code} ${mapping.key}`, {
        ...tax,
        remote_id: mapping.remote_id,
      })
  }
  return [...found.values()]
}

/** A line can bear its country's tax and one province's, and a remote may take both under one code. */
const mayShareCode = (one: MappedTax, other: MappedTax): boolean =>
  one.remote_id === other.remote_id &&
  one.place?.country_code === other.place?.country_code &&
  !one.place?.province !== !other.place?.province &&
  [one, other].every(({ rate }) => Number(rate))

/** Why the remote would refuse the item with these taxes of one country, if it is for their mappings. */
async function refusalOfTaxes(
  session: Session,
  region: SalesRegion,
  item: StoreLine,
  taxes: TaxValue[],
): Promise<Failure | undefined> {
  const [{ included, place }] = taxes
  const line = {
    ...item,
    tax_included: included,
    taxes: taxes.map(({ code, rate }) => ({ code, rate })),
  }
  const provinces = taxes.flatMap((tax) =>
    tax.place?.province ? [[tax.code, tax.place.province]] : [],
  )
  const sample = sampleDocument(session, region, [line], {
    tax_country: place?.country_code ?? null,
    tax_provinces: Object.fromEntries(provinces),
  })
  const failure = await refusalOf(session.remote.orders?.check?.(sample))
  return failure && isAbout("tax", failure) ? failure : undefined
}

/** The taxes whose mapping the remote would refuse on an order, such as one to a tax of another rate. */
export async function wronglyMappedTaxes(
  session: Session,
  regions: SalesRegion[],
  taxes: TaxValue[],
): Promise<Gap[]> {
  const mapped = await oneForEachMapping(session, taxes)
  const item = mapped.length ? await sampleItem(session) : undefined
  const gaps: Gap[] = []
  for (const tax of mapped) {
    const region = regions.find(({ countries }) =>
      countries.some(({ country_code }) => country_code === tax.place?.country_code),
    )
    if (!item || !region) continue
    let failure = await refusalOfTaxes(session, region, item, [tax])
    for (const other of mapped)
      if (
        failure &&
        mayShareCode(tax, other) &&
        !(await refusalOfTaxes(session, region, item, [tax, other]))
      )
        failure = undefined
    if (failure)
      gaps.push({ kind: "tax", key: tax.key, label: tax.label, message: describeGap(failure) })
  }
  return gaps
}
