import { generateEntityId } from "@medusajs/framework/utils"
import { digest } from "../../common/digest"
import { inStore } from "../../../medusa/write/refusal"
import { problem } from "../../common/problem"
import { type Attempt } from "../../records/attempt"
import { type Applied, claimImported, saveApplied } from "../imported"
import type { Plan } from "../plan"
import { moveStockAndCommit, type OpenLine, readOpenLines, recordShipment } from "./goods"
import { createOrder, editLines, linesAfter, updateContact, updateOrder } from "./order"
import { createCollection, settlePayments } from "./payments"
import { StoreTransaction } from "./transaction"

/** Writes all of the plan or none of it. Returns the order's id. */
export async function applyPlan(
  { container, signal }: Attempt,
  key: Parameters<typeof claimImported>[1],
  plan: Plan,
): Promise<string> {
  const id = plan.known?.order_id ?? generateEntityId(undefined, "order")
  const work = StoreTransaction.run(container, async (store) => {
    await claimImported(store.db, key, id, plan.known?.revision)
    const applied = await writeOrder(store, id, plan)
    await settlePayments(store, id, plan, applied)
    const lines = await readOpenLines(store.db, id)
    if (plan.ships && lines.length) await recordShipment(store, id, plan, lines)
    if (movesStatus(plan)) {
      const canceled_at = plan.status === "canceled" ? new Date(plan.order.updated_at) : null
      await updateOrder(store, id, { status: plan.status, canceled_at })
    }
    await saveApplied(store.db, id, applied)
    signal.throwIfAborted()
    await moveStockAndCommit(store, plan, stockMoves(plan, applied, lines))
  })
  await inStore(work)
  return id
}

function movesStatus({ status, known }: Plan): boolean {
  return !!status && status !== (known?.status ?? "pending") && known?.status !== "archived"
}

async function writeOrder(store: StoreTransaction, id: string, plan: Plan): Promise<Applied> {
  const { known, order, stage, added, removed } = plan
  const [status, lines] = [order.status.key, linesAfter(plan)]
  const contact = Object.fromEntries(plan.contact.map((field) => [field, digest(order[field])]))
  if (!known) {
    await createOrder(store, id, plan, lines)
    const collection_id = await createCollection(store, id, plan)
    return { stage, status, lines, contact, collection_id, refunds: [] }
  }
  const applied = { ...known.applied, stage, status, lines }
  applied.contact = { ...applied.contact, ...contact }
  if (plan.contact.length) await updateContact(store, id, plan)
  if (added.length || removed.length) {
    await refuseIfFulfilled(store, id, plan)
    await editLines(store, id, plan, lines)
    applied.edited_at = new Date().toISOString()
  }
  return applied
}

async function refuseIfFulfilled(store: StoreTransaction, id: string, plan: Plan): Promise<void> {
  const fulfilled = await store.db.query(
    `select from order_item i join "order" o on o.id = i.order_id and o.version = i.version
    where o.id = ? and i.item_id = any(?) and i.fulfilled_quantity > 0`,
    [id, removedIds(plan)],
  )
  if (!fulfilled.length) return
  throw problem(`Order #${plan.order.number} was edited in its shop after it was fulfilled`, {
    cause: "the order was edited after it was fulfilled",
    remedy:
      "Undo the edit there; or enter it in the store as a return or an exchange, and set this to done.",
  })
}

const removedIds = ({ known, removed }: Plan): string[] =>
  removed.map((key) => known!.applied.lines[key].id)

function stockMoves(
  plan: Plan,
  applied: Applied,
  lines: OpenLine[],
): Parameters<typeof moveStockAndCommit>[2] {
  const { known, status, ships, live, added } = plan
  const before = known?.status
  const open = (movesStatus(plan) ? status : (before ?? "pending")) === "pending"
  const fresh = new Set(added.map(({ key }) => applied.lines[key].id))
  const reopened = open && before !== "pending"
  return {
    release: [
      ...removedIds(plan),
      ...(status && (!open || reopened) ? lines.map(({ id }) => id) : []),
    ],
    reserve: open ? lines.filter(({ id }) => reopened || fresh.has(id)) : [],
    take: ships && live ? lines : [],
  }
}
