import type { RemoteRecord, Write } from "../../connectors/contract"
import type { Document } from "../../connectors/documents"
import { isRefusal } from "../../modules/queue"
import type { Intent } from "../../modules/sync/types"
import { withCustomFields } from "../mappings/custom-fields"
import { digest } from "../common/digest"
import type { Attempt } from "./attempt"
import { type Priced, verify } from "./verify"

export interface Delivery<Sent extends Document> {
  save(write: Write<Sent>): Promise<RemoteRecord>
  /** The part of a document whose change is worth a write. The default is all of it. */
  essence?(document: Sent): unknown
}

/** Whether `send` would have nothing to write. */
export async function isSent<Sent extends Document>(
  attempt: Attempt,
  current: Sent,
  essence = (document: Sent): unknown => document,
): Promise<boolean> {
  const { sent, intent } = attempt.record
  if (!sent || intent) return false
  return digest(essence(sent as Sent)) === digest(essence(await withCustomFields(attempt, current)))
}

/** Makes the remote hold `current`, writing only if it does not yet. */
export async function send<Sent extends Document>(
  attempt: Attempt,
  current: Sent,
  delivery: Delivery<Sent>,
): Promise<void> {
  const { record, sync } = attempt
  const { essence = (document: Sent): unknown => document } = delivery
  const document = await withCustomFields(attempt, current)
  const isCurrent = (other: unknown): boolean =>
    !!other && digest(essence(other as Sent)) === digest(essence(document))

  if (record.linked && !record.sent) {
    const synced_at = new Date()
    return sync.ledger.advance(record, { sent: document, synced_at, ...amountOf(document) })
  }
  if (record.intent?.state === "open") {
    const outdated = !isCurrent(record.intent.document)
    await deliver(attempt, delivery).catch((error) => {
      if (!outdated || record.intent?.state !== "refused") throw error
    })
  }
  // A write that did not succeed may have been applied in part.
  const doubt = record.intent
  if (!doubt && isCurrent(record.sent)) return

  const intent: Intent =
    doubt?.state === "abandoned" && isCurrent(doubt.document)
      ? { ...doubt, state: "open" }
      : {
          id: `msg_${crypto.randomUUID()}`,
          created_at: new Date().toISOString(),
          document,
          state: "open",
        }
  attempt.signal.throwIfAborted()
  await sync.ledger.advance(record, {
    intent: { ...intent, after_doubt: !!doubt },
    ...amountOf(document),
  })
  await deliver(attempt, delivery)
}

async function deliver<Sent extends Document>(
  attempt: Attempt,
  delivery: Delivery<Sent>,
): Promise<void> {
  const { record, sync } = attempt
  const intent = record.intent as Intent
  const { id, created_at, after_doubt } = intent
  const document = intent.document as Sent
  let { remote } = record
  try {
    const previous = after_doubt ? null : (record.sent as Sent | null)
    remote = await delivery.save({ document, remote, previous, intent: { id, created_at } })
    verify(attempt, document as Priced, remote)
  } catch (error) {
    if (isRefusal(error)) {
      await sync.ledger.advance(record, { remote, intent: { ...intent, state: "refused" } })
    }
    throw error
  }
  await sync.ledger.advance(record, { remote, sent: document, intent: null, synced_at: new Date() })
}

function amountOf(document: Document): {
  amount: string | null
  currency_code: string | null
} {
  const { total, amount, currency_code } = document as Priced
  return { amount: total ?? amount ?? null, currency_code: currency_code ?? null }
}
