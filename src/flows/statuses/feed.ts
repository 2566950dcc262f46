import type { RemoteStatus } from "../../connectors/contract"
import { readOrderStatuses } from "../../medusa/read/order-lookups"
import type { RecordRequest } from "../../modules/sync/ledger"
import type { Session } from "../connections/session"
import { groupByOurOrder, hasStoppedAt } from "../orders/remote-changes"
import { dispatch } from "../records/dispatch"
import { type Feed, pollSinceLast } from "../records/feeds"
import { statusAskedFor } from "./pull"

async function dispatchNewStatuses(session: Session, page: RemoteStatus[]): Promise<void> {
  const orders = await groupByOurOrder(session, "remote_status", page)
  const storeStatuses = await readOrderStatuses(
    session.container,
    orders.map(({ request }) => request.local_id),
  )
  const due: RecordRequest[] = []
  for (const { request, record, changes } of orders) {
    const remoteStatus = changes.at(-1)?.status
    const storeStatus = storeStatuses.get(request.local_id) ?? "canceled"
    const asksForChange = await statusAskedFor(session, storeStatus, remoteStatus)
    // An order that was restored in the remote asks for no change, but ends its problem.
    const mayEndProblem = record?.state === "failed" && !record.skipped_by
    const seen = `remote:${remoteStatus}`
    if ((asksForChange || mayEndProblem) && !hasStoppedAt(record, seen))
      due.push({ ...request, seen })
  }
  await dispatch(session, due)
}

export const statusesFeed: Feed = {
  name: "statuses",
  title: "Look for changed statuses",
  poll: (session) =>
    pollSinceLast(session, statusesFeed, session.connection.start_date, async (since) => {
      for await (const page of session.remote.statuses?.list?.({ since }) ?? [])
        await dispatchNewStatuses(session, page)
    }),
}
