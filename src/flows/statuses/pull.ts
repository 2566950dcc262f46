import type { RemoteRecord } from "../../connectors/contract"
import { collect } from "../../connectors/pages"
import { readReservedItems } from "../../medusa/read/inventory"
import type { StoreOrder } from "../../medusa/types"
import { archiveOrder, completeOrder } from "../../medusa/write/order-status"
import type { RecordRequest } from "../../modules/sync/ledger"
import { linesOf } from "../books/sale"
import { problem } from "../common/problem"
import type { Session } from "../connections/session"
import { ofOrder } from "../orders/of-order"
import { remoteStatusFor } from "../orders/remote-status"
import { requestFor } from "../orders/requests"
import type { Attempt } from "../records/attempt"
import { dispatch } from "../records/dispatch"
import type { LedgeredOrder } from "../records/entity"
import { isOn } from "../records/registry"
import { itemRequest, stockSourceOf } from "../stock/requests"

/** The statuses that a remote can bring about. The others follow from shipments. */
const FINAL_STATUSES = ["completed", "archived", "canceled"] as const
type FinalStatus = (typeof FINAL_STATUSES)[number]

export async function readRemoteStatus(
  { remote }: Session,
  order: RemoteRecord,
): Promise<string | undefined> {
  const pages = remote.statuses?.list?.({ order })
  return pages && (await collect(pages)).at(-1)?.status
}

/** The status that the remote's asks of the store's order, unless the order is there already. */
export async function statusAskedFor(
  session: Session,
  storeStatus: string,
  remoteStatus: string | undefined,
): Promise<FinalStatus | undefined> {
  const ids = await Promise.all(FINAL_STATUSES.map((final) => remoteStatusFor(session, final)))
  const meant = FINAL_STATUSES.filter((_, index) => ids[index] === remoteStatus)
  if (storeStatus === "canceled" || meant.some((final) => final === storeStatus)) return undefined
  return storeStatus === "archived" && meant[0] === "completed" ? undefined : meant[0]
}

/** Cancelling the order in the store is what ends the problem of a cancellation in the remote. */
export function settledCancellationRequests(
  session: Session,
  { order, records }: LedgeredOrder,
): RecordRequest[] {
  const isProblem = records.some((one) => one.entity === "remote_status" && one.state === "failed")
  if (!isProblem || order.status !== "canceled" || !isOn(session, "status")) return []
  return [{ ...requestFor(session, order, "remote_status"), seen: order.status }]
}

/** The remote frees a cancelled order's goods, which the store still owes its customer. */
async function noteCancellation(
  attempt: Attempt,
  order: StoreOrder,
  canceled: boolean,
): Promise<void> {
  const { record, sync } = attempt
  if (canceled === !!record.notes.canceled_in_remote) return
  await sync.ledger.counterpart.takeNotes(record, { canceled_in_remote: canceled })
  if (!stockSourceOf(attempt)) return
  const items = await readReservedItems(
    sync.db,
    linesOf(order).map(({ id }) => id),
  )
  await dispatch(
    attempt,
    items.map((item) => itemRequest(attempt, item)),
  )
}

export const pullStatus = ofOrder(async (attempt, { order, remote }) => {
  const { container, sync, record } = attempt
  const { name } = attempt.connection
  const asked = await statusAskedFor(attempt, order.status, await readRemoteStatus(attempt, remote))
  await noteCancellation(attempt, order, asked === "canceled")
  if (asked === "canceled") {
    throw problem(`Order #${order.reference} was cancelled in ${name}, but not in the store`, {
      code: "canceled_only_in_remote",
      cause: `cancelled in ${name}`,
      remedy: `Cancel it in the store, which refunds the customer, or restore it in ${name}.`,
    })
  }
  if (asked && order.status !== "completed") await completeOrder(container, order.id)
  if (asked === "archived") await archiveOrder(container, order.id)
  await sync.ledger.counterpart.acceptPull(record)
  return { seen: asked ?? order.status }
})
