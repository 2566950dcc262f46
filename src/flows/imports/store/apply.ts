import { readUnfulfilledLines } from "../../../medusa/read/import/orders"
import { newOrderId } from "../../../medusa/write/import/orders"
import { moveStockAndCommit } from "../../../medusa/write/stock-moves"
import { StoreTransaction } from "../../../medusa/write/transaction"
import { inStore } from "../../../medusa/write/refusal"
import { type Attempt } from "../../records/attempt"
import { claimImported, type ImportKey, saveApplied } from "../imported"
import type { Plan } from "../plan"
import { planStockMoves, shipIfCompleted } from "./goods"
import { writeOrder, writeStatus } from "./order"
import { settlePayments } from "./payments"

/** Writes all of the plan or none of it. Returns the order's id. */
export async function applyPlan(
  { container, signal }: Attempt,
  key: ImportKey,
  plan: Plan,
): Promise<string> {
  const id = plan.known?.order_id ?? newOrderId()
  const work = StoreTransaction.run(container, async (store) => {
    await claimImported(store.db, key, id, plan.known?.revision)
    const applied = await writeOrder(store, id, plan)
    await settlePayments(store, id, plan, applied)
    const lines = await readUnfulfilledLines(store.db, id)
    await shipIfCompleted(store, id, plan, lines)
    await writeStatus(store, id, plan)
    await saveApplied(store.db, id, applied)
    const moves = await planStockMoves(store, plan, applied, lines)
    signal.throwIfAborted()
    await moveStockAndCommit(store, moves)
  })
  await inStore(work)
  return id
}
