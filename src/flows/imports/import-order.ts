import type { SourceOrder } from "../../connectors/source"
import { captureError } from "../../modules/queue"
import { Currency } from "../books/money"
import { DETECTORS } from "../changes/detect"
import { hasStarted, openSessions } from "../connections/session"
import { problem } from "../common/problem"
import { requireCapability, type Outcome, type Attempt, waitFor } from "../records/attempt"
import { BUYER_ERASED, buyerDigest, wasErasedSince } from "./erasure"
import { haltedBy, hasFailed } from "./halt"
import { findImported, type ImportedOrder } from "./imported"
import { type Note, noteOf } from "./note"
import { isOpen, type Plan, planImport, REFUNDED_GOODS } from "./plan"
import { type ImportState, readImport } from "./state"
import { applyPlan } from "./store/apply"

/** Makes the store's order what the source's is now. */
export async function importOrder(attempt: Attempt): Promise<Outcome> {
  const { sync, connection, record } = attempt
  const state = await readImport(sync.db, connection)
  // One that has failed itself never waits, or two could wait for each other.
  const blocker = !record.error && (await haltedBy(sync, connection.id, state.settings))
  if (blocker) await waitFor(attempt, [blocker], hasFailed)
  try {
    return await attempt.redactor.guard(() => bringIn(attempt, state))
  } catch (error) {
    // The queue's hook tells the record too, but by then the next order may have started.
    if (state.settings.on_failure === "halt")
      await sync.ledger.fail([record.id], captureError(error).failure, false)
    throw error
  }
}

async function bringIn(attempt: Attempt, state: ImportState): Promise<Outcome> {
  const { sync, connection, record } = attempt
  const { seen } = record
  const key = { shop: state.shop, source_id: record.local_id, connection_id: connection.id }
  if (noteOf(record).erased) return { seen, skip: BUYER_ERASED }
  const known = await findImported(sync.db, key)
  if (known?.taken) return { seen, skip: "Another connection to this shop has imported it" }
  if (known && !known.status) return { seen, skip: "Its order was deleted from the store" }

  const order = await requireCapability(attempt, attempt.remote.source).read(record.local_id)
  if (!order) return vanished(attempt, known)
  const remote = { id: order.id, number: order.number, url: order.url }
  const { waived } = noteOf(record)
  if (!known) {
    if (order.email && (await wasErasedSince(sync.db, order.email, order.created_at))) {
      await sync.ledger.advance(record, { sent: { erased: true } satisfies Note })
      return { seen, skip: BUYER_ERASED }
    }
    const buyer = order.email ? buyerDigest(record, order.email) : undefined
    await sync.ledger.advance(record, { remote, sent: { waived, buyer } satisfies Note })
  }

  const plan = await planImport(attempt, state, order, known)
  const order_id = isOverruled(attempt, plan)
    ? known!.order_id
    : await applyPlan(attempt, key, plan)
  await sync.ledger.advance(record, {
    order_id,
    remote,
    // That waiver was for the refunds so far, not for the next.
    sent: { waived: waived?.filter((name) => name !== REFUNDED_GOODS.name) } satisfies Note,
    amount: new Currency(order.currency_code).format(order.total),
    currency_code: order.currency_code.toLowerCase(),
    synced_at: new Date(),
  })
  if (state.settings.forward) await forward(attempt, order_id, order, state)
  return { seen: order.version }
}

/** Without a version, it gets a job again as soon as the shop lists it. */
async function vanished(attempt: Attempt, known: ImportedOrder | undefined): Promise<Outcome> {
  const { sync, record, connection } = attempt
  if (!known) return { seen: null, skip: `It is no longer an order in ${connection.name}` }
  if (known.status !== "pending") return { seen: null }
  await sync.ledger.update([record.id], { seen: null })
  throw problem(`Order #${record.reference} is open here, but gone from ${connection.name}`, {
    cause: "an open order is gone from its shop",
    remedy: "Restore it there, or cancel it in the store and retry.",
  })
}

/** Cancelling in the store has released the goods and refunded the money, which no import undoes. */
function isOverruled({ connection }: Attempt, { known, order, stage, status }: Plan): boolean {
  if (known?.status !== "canceled") return false
  if (!isOpen(known.applied.stage)) return false
  if (stage === known.applied.stage || status === "canceled") return true
  throw problem(
    `Order #${order.number} was cancelled in the store, but is now ${order.status.label} in ${connection.name}`,
    {
      cause: "the order was cancelled in the store but goes on in its shop",
      remedy: `Cancel it in ${connection.name} too, or set this to done.`,
    },
  )
}

/** An import emits no `order.placed`. Were this lost, the sweep would find the order. */
async function forward(
  { container }: Attempt,
  order_id: string,
  order: SourceOrder,
  { started_at }: ImportState,
): Promise<void> {
  const bulk = !!started_at && new Date(order.updated_at) < started_at
  for (const session of (await openSessions(container)).filter(hasStarted))
    await DETECTORS.order(session, [order_id], { bulk })
}
