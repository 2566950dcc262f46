import type { MedusaContainer } from "@medusajs/framework/types"
import { LISTED_ENTITIES } from "../../connectors/listing"
import { invalid } from "../../modules/queue/validate"
import { isLinked, type LedgerRecord } from "../../modules/sync/ledger"
import { standingFulfillments } from "../orders/progress"
import { ledgered } from "../orders/requests"
import { retryRecords } from "../records/actions"
import { loaders } from "../records/loaders"
import { askRemote, refuse, type Session } from "../connections/session"
import type { StoreOrder } from "../../medusa/types"
import { pairWithRemote } from "./read"

/** `records` are the order's. What the remote has booked on an order would not come again with it. */
export function whyNotResend(
  order: StoreOrder,
  record: LedgerRecord,
  records: LedgerRecord[],
): string | undefined {
  if (isLinked(record)) return "it reached the remote by another road"
  if (record.entity !== "order") return undefined
  if (standingFulfillments(order).length) return "it has been fulfilled, and would be shipped again"
  const isBilled = records.some(({ entity, remote }) => entity === "invoice" && remote)
  return isBilled ? "it has been invoiced" : undefined
}

async function assertGone(session: Session, record: LedgerRecord): Promise<void> {
  const { sync, connection, remote } = session
  const order = record.order_id ? await loaders(sync).order.load(record.order_id) : undefined
  const isListed = LISTED_ENTITIES.some((entity) => entity === record.entity)
  if (!order || !isListed || !record.remote || !remote.list)
    throw invalid("Only an order, payment or refund that the remote has lost can be sent again")
  const records = await sync.ledger.ofOrders(connection.id, [order.id])
  const [{ pairs }] = await pairWithRemote(session, [ledgered(order, records)])
  const pair = pairs.find(({ entry }) => entry.record?.id === record.id)
  const held = pair?.substitute ?? pair?.held
  const reason = held
    ? `${connection.name} has it as ${held.number ?? held.id}`
    : whyNotResend(order, record, records)
  if (reason) throw invalid(`It cannot be sent again: ${reason}`)
}

/** Creates anew what was deleted in the remote, once the remote has confirmed that it is gone. */
export async function resendRecord(
  container: MedusaContainer,
  record: LedgerRecord,
  actor: string,
): Promise<void> {
  await askRemote(container, record.connection_id, async (session) => {
    await assertGone(session, record)
    await session.sync.ledger.counterpart.unlink(record)
  }).catch(refuse)
  await retryRecords(container, [record], actor)
}
