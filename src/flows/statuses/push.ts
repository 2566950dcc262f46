import { archiveOrderWorkflow, completeOrderWorkflow } from "@medusajs/medusa/core-flows"
import type { StoreStatus } from "../../connectors/documents"
import { collect } from "../../connectors/pages"
import { linesOf } from "../books/sale"
import { dispatch, itemDraft } from "../changes/detect"
import { statusDocument, statusValue } from "../orders/document"
import { send } from "../records/send"
import { isOn, type Session } from "../connections/session"
import { readReservedItems } from "../../medusa/read/inventory"
import { inStore } from "../../medusa/write/refusal"
import type { StoreOrder } from "../../medusa/types"
import { problem } from "../common/problem"
import { requireCapability, type Attempt } from "../records/attempt"
import { ofOrder, type SyncedOrder, waitForEdits } from "../orders/of-order"

/** The statuses that a remote can bring about. The others follow from shipments. */
const FINAL_STATUSES = ["completed", "archived", "canceled"] as const
type FinalStatus = (typeof FINAL_STATUSES)[number]

async function remoteIdOf(
  { remote, mapper }: Session,
  status: StoreStatus,
): Promise<string | null> {
  return remote.lookups?.status ? mapper.mappedIfAny("status", statusValue(status)) : status
}

/** Whether a cancellation reaches the remote as a status, besides as an edit of the order. */
export async function carriesCancellation(session: Session): Promise<boolean> {
  if (!isOn(session, "status") || !session.remote.statuses?.save) return false
  return !!(await remoteIdOf(session, "canceled"))
}

async function readRemoteStatus(
  attempt: Attempt,
  { remote }: SyncedOrder,
): Promise<string | undefined> {
  const pages = attempt.remote.statuses?.list?.({ order: remote })
  return pages && (await collect(pages)).at(-1)?.status
}

export const syncStatus = ofOrder(async (attempt, synced) => {
  const { statuses } = attempt.remote
  const save = requireCapability(attempt, statuses?.save?.bind(statuses))
  const document = statusDocument(synced.order)
  const seen = document.status
  const wanted = await remoteIdOf(attempt, document.status)
  if (!wanted) return { seen, skip: `The status "${statusValue(seen).label}" is not mapped` }
  await waitForEdits(attempt, synced)

  // What came from the remote is not sent back to it.
  if (wanted === (await readRemoteStatus(attempt, synced))) {
    await attempt.sync.ledger.advance(attempt.record, {
      sent: document,
      intent: null,
      synced_at: new Date(),
    })
  } else {
    await send(attempt, document, { save: (write) => save({ ...write, order: synced.remote }) })
  }
  return { seen }
})

/** What a remote status asks of the store, if the order is not there already. */
export async function changeFor(
  session: Session,
  { status }: Pick<StoreOrder, "status">,
  remoteStatus: string | undefined,
): Promise<FinalStatus | undefined> {
  const ids = await Promise.all(FINAL_STATUSES.map((final) => remoteIdOf(session, final)))
  const meant = FINAL_STATUSES.filter((_, index) => ids[index] === remoteStatus)
  if (status === "canceled" || meant.some((final) => final === status)) return undefined
  return status === "archived" && meant[0] === "completed" ? undefined : meant[0]
}

/** The remote frees a cancelled order's goods, which the store still owes its customer. */
async function noteCancellation(
  attempt: Attempt,
  order: StoreOrder,
  canceled: boolean,
): Promise<void> {
  const { record, sync, remote } = attempt
  if (canceled === !!record.sent) return
  await sync.ledger.advance(record, { sent: canceled ? { canceled } : null })
  if (!isOn(attempt, "inventory") || !(remote.stock && "read" in remote.stock)) return
  const items = await readReservedItems(
    sync.db,
    linesOf(order).map(({ id }) => id),
  )
  await dispatch(
    attempt,
    items.map((item) => itemDraft(attempt, item)),
  )
}

export const fetchStatus = ofOrder(async (attempt, synced) => {
  const { container, connection } = attempt
  const { order } = synced
  const change = await changeFor(attempt, order, await readRemoteStatus(attempt, synced))
  await noteCancellation(attempt, order, change === "canceled")
  if (change === "canceled") {
    throw problem(
      `Order #${order.reference} was cancelled in ${connection.name}, and is not in the store`,
      {
        cause: `cancelled in ${connection.name}`,
        remedy: `Cancel it in the store, which refunds the customer, or restore it in ${connection.name}.`,
      },
    )
  }
  const input = { orderIds: [order.id] }
  if (change && order.status !== "completed")
    await inStore(completeOrderWorkflow(container).run({ input }))
  if (change === "archived") await inStore(archiveOrderWorkflow(container).run({ input }))
  await attempt.sync.ledger.advance(attempt.record, { synced_at: new Date() })
  return { seen: change ?? order.status }
})
