import type { JobDetail } from "../../../types/queue-api"
import type { AdminRecord, RecordsResponse } from "../../../types/sync"
import { useHubQuery } from "../../hooks/use-hub-query"

/** The record that a sync job works on, unless a later job has taken that over. */
export function useJobRecord({ id, type, payload }: JobDetail): AdminRecord | undefined {
  const { connection_id, entity, local_id } = Object(payload)
  const enabled = type.startsWith("sync.") && !!connection_id && !!entity && !!local_id
  const filter = { connection_id, entity, local_id }
  const { data } = useHubQuery<RecordsResponse>("/records", filter, { enabled })
  return data?.records.find(({ job_id }) => job_id === id)
}
