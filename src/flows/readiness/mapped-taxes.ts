import type { TaxValue } from "../../connectors/documents"
import type { SalesRegion } from "../../medusa/read/readiness"
import type { Gap } from "../../types/readiness"
import type { Session } from "../connections/session"
import { describeGap, isAbout, refusalOf } from "./gaps"
import { sampleDocument, sampleLines } from "./sample"

/** One of the taxes for each mapping, since one mapping can stand for thousands of local rates. */
async function oneForEachMapping({ mapper }: Session, taxes: TaxValue[]): Promise<TaxValue[]> {
  const mappings = await Promise.all(taxes.map((tax) => mapper.mapping("tax", tax)))
  const pairs = mappings.flatMap((one, index) => (one ? [[one.key, taxes[index]] as const] : []))
  return [...new Map(pairs).values()]
}

/** The taxes whose mapping the remote would refuse on an order, such as one to a tax of another rate. */
export async function wronglyMappedTaxes(
  session: Session,
  regions: SalesRegion[],
  taxes: TaxValue[],
): Promise<Gap[]> {
  const mapped = await oneForEachMapping(session, taxes)
  const [item] = mapped.length ? await sampleLines(session) : []
  const gaps: Gap[] = []
  for (const { key, label, code, rate, place } of mapped) {
    const region = regions.find(({ countries }) =>
      countries.some(({ country_code }) => country_code === place?.country_code),
    )
    if (!item || !region || !place) continue
    const sample = sampleDocument(session, region, [{ ...item, taxes: [{ code, rate }] }], {
      tax_country: place.country_code,
      tax_provinces: place.province ? { [code]: place.province } : null,
    })
    const failure = await refusalOf(session.remote.orders?.check?.(sample))
    if (failure && isAbout("tax", failure))
      gaps.push({ kind: "tax", key, label, message: describeGap(failure) })
  }
  return gaps
}
