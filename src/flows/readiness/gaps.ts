import type { MappingKind } from "../../connectors/contract"
import type { StoreValue } from "../../connectors/documents"
import { captureError, type Failure, isRefusal } from "../../modules/queue"
import { withRemedy } from "../../modules/queue/sentence"
import type { Gap } from "../../types/readiness"
import type { Session } from "../connections/session"

/** Why the remote would refuse this work. An outage is no answer, and is thrown. */
export async function refusalOf(work: Promise<unknown> | undefined): Promise<Failure | undefined> {
  try {
    await work
    return undefined
  } catch (error) {
    if (!isRefusal(error)) throw error
    return captureError(error).failure
  }
}

/** Whether a mapping of that kind would end this failure. */
export const isAbout = (kind: Gap["kind"], { details }: Failure): boolean =>
  (details?.fix as { kind?: string } | undefined)?.kind === kind

/** There is no order to retry yet. */
export const describeGap = ({ message, remedy }: Failure): string =>
  withRemedy({ message, remedy: remedy?.replace(/,? (and|then) retry\.$/, ".") })

/** Those of the values that have neither a mapping nor a single match. The others' matches are remembered. */
export async function unmatched(
  { remote, mapper, connection }: Session,
  kind: MappingKind,
  values: StoreValue[],
): Promise<Gap[]> {
  if (!remote.lookups?.[kind]) return []
  const candidates = await Promise.all(values.map((value) => mapper.candidates(kind, value)))
  return values.flatMap(({ key, label }, index) => {
    const { length } = candidates[index]
    const message = `${connection.name} has ${length ? `${length} matches` : "no match"} for "${label}".`
    return length === 1 ? [] : [{ kind, key, label, message }]
  })
}
