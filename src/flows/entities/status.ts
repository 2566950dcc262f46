import { archiveOrderWorkflow, completeOrderWorkflow } from "@medusajs/medusa/core-flows"
import type { StoreStatus } from "../../connectors/documents"
import { collect } from "../../connectors/pages"
import { linesOf } from "../books/sale"
import { dispatch, itemDraft } from "../detect"
import { statusDocument, statusValue } from "../documents"
import { send } from "../send"
import { isOn, type Session } from "../session"
import { readReservedItems } from "../store/inventory"
import { inStore } from "../store/refusal"
import type { StoreOrder } from "../store/types"
import { able, problem, type Task } from "../task"
import { ofOrder, type SyncedOrder, waitForEdits } from "./of-order"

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

async function readRemoteStatus(task: Task, { remote }: SyncedOrder): Promise<string | undefined> {
  const pages = task.remote.statuses?.list?.({ order: remote })
  return pages && (await collect(pages)).at(-1)?.status
}

export const syncStatus = ofOrder(async (task, synced) => {
  const { statuses } = task.remote
  const save = able(task, statuses?.save?.bind(statuses))
  const document = statusDocument(synced.order)
  const seen = document.status
  const wanted = await remoteIdOf(task, document.status)
  if (!wanted) return { seen, skip: `The status "${statusValue(seen).label}" is not mapped` }
  await waitForEdits(task, synced)

  // What came from the remote is not sent back to it.
  if (wanted === (await readRemoteStatus(task, synced))) {
    await task.sync.ledger.advance(task.record, {
      sent: document,
      intent: null,
      synced_at: new Date(),
    })
  } else {
    await send(task, document, { save: (write) => save({ ...write, order: synced.remote }) })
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
async function noteCancellation(task: Task, order: StoreOrder, canceled: boolean): Promise<void> {
  const { record, sync, remote } = task
  if (canceled === !!record.sent) return
  await sync.ledger.advance(record, { sent: canceled ? { canceled } : null })
  if (!isOn(task, "inventory") || !(remote.stock && "read" in remote.stock)) return
  const items = await readReservedItems(
    sync.db,
    linesOf(order).map(({ id }) => id),
  )
  await dispatch(
    task,
    items.map((item) => itemDraft(task, item)),
  )
}

export const fetchStatus = ofOrder(async (task, synced) => {
  const { container, connection } = task
  const { order } = synced
  const change = await changeFor(task, order, await readRemoteStatus(task, synced))
  await noteCancellation(task, order, change === "canceled")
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
  await task.sync.ledger.advance(task.record, { synced_at: new Date() })
  return { seen: change ?? order.status }
})
