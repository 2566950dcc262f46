import type { AdminProblem, AdminRecord, RecordsResponse } from "../../../types/sync"
import { useHubQuery } from "../../hooks/use-hub-query"

/** The records behind a problem's samples, which have each one's comparison and choices. */
export function useSampleRecords({ samples, fix }: AdminProblem): AdminRecord[] {
  const ids = samples.flatMap(({ record_id }) => record_id ?? []).toSorted()
  // A missing mapping, a refused key or a failed check has no sides to compare.
  const enabled = ids.length > 0 && (!fix || fix.type === "link")
  const options = { enabled, keepPrevious: true }
  return useHubQuery<RecordsResponse>("/records", { id: ids.join() }, options).data?.records ?? []
}
