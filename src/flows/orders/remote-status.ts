import type { StoreStatus } from "../../connectors/documents"
import type { Session } from "../connections/session"
import { statusValue } from "../mappings/store-values"
import { isOn } from "../records/registry"

/** What the remote calls this status, or `null` if it is not mapped. */
export async function remoteStatusFor(
  { remote, mapper }: Session,
  status: StoreStatus,
): Promise<string | null> {
  return remote.lookups?.status ? mapper.mappedIfAny("status", statusValue(status)) : status
}

/** Whether a cancellation reaches the remote as a status, besides as an edit of the order. */
export async function sendsCancellationAsStatus(session: Session): Promise<boolean> {
  if (!isOn(session, "status") || !session.remote.statuses?.save) return false
  return !!(await remoteStatusFor(session, "canceled"))
}
