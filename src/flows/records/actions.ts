import type { MedusaContainer } from "@medusajs/framework/types"
import { MedusaError } from "@medusajs/framework/utils"
import { queueService } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import type { LedgerRecord, RecordDraft } from "../../modules/sync/types"
import type { SyncNowBody } from "../../types/sync"
import { customerDraft, itemDraft, orderDrafts } from "../changes/detect"
import { draftsInFull } from "../orders/requests"
import { revive } from "./job-hooks"
import { loaders } from "./loaders"
import { isAssumed, mustLink, whyExcluded } from "../orders/scope"
import { isOn, openSessions, type Session } from "../connections/session"

// What a person can do to records.

const jobIds = (records: LedgerRecord[]): string[] => records.flatMap(({ job_id }) => job_id ?? [])

/** Through the queue where a job is left, so that its history says who did it. */
export async function retryRecords(
  container: MedusaContainer,
  records: LedgerRecord[],
  actor: string,
): Promise<void> {
  const retried = new Set<string | null>()
  await queueService(container).act(
    { action: "retry", filter: { ids: jobIds(records), status: ["failed", "dead"] }, actor },
    { onBatch: (jobs) => jobs.forEach(({ id }) => retried.add(id)) },
  )
  await revive(
    container,
    records.filter(({ job_id }) => !retried.has(job_id)),
  )
}

export async function skipRecords(
  container: MedusaContainer,
  records: LedgerRecord[],
  actor: string,
  reason?: string,
): Promise<void> {
  await syncService(container).ledger.skip(
    records.map(({ id }) => id),
    actor,
    reason ?? null,
  )
  // Their goods were held back from sale until now.
  const fulfillments = records.filter(({ entity }) => entity === "fulfillment")
  for (const id of new Set(fulfillments.map(({ connection_id }) => connection_id)))
    await syncService(container).rewind(id, ["all_stock"])
  await queueService(container).act({
    action: "skip",
    filter: { ids: jobIds(records) },
    actor,
    reason,
  })
}

/** The records of one entity on one connection, or why it has none. */
async function draftsFor(
  session: Session,
  { entity, local_id, backfill }: SyncNowBody,
): Promise<RecordDraft[] | string> {
  const { sync, connection } = session
  const missing = new MedusaError(
    MedusaError.Types.NOT_FOUND,
    `The store has no ${entity} with id: ${local_id}`,
  )
  const off = `${entity} sync is off for ${connection.name}`
  if (entity !== "order") {
    const row = await loaders(sync)[entity === "customer" ? "customer" : "item"].load(local_id)
    if (!row) throw missing
    if (!isOn(session, entity)) return off
    return ["levels" in row ? itemDraft(session, row) : customerDraft(session, row)]
  }

  const order = await loaders(sync).order.load(local_id)
  if (!order) throw missing
  if (order.is_draft) return "a draft order is never sent"
  const records = await sync.ledger.ofOrders(connection.id, [local_id])
  const record = records.find((one) => one.entity === "order")
  if (!record && !isOn(session, "order")) return off
  const excluded = whyExcluded(session, order, record)
  if (excluded) return `${connection.name} does not take it, as ${excluded}`
  if (backfill && (!record?.remote || isAssumed(session, record)))
    return [...(await draftsInFull(session, [{ order, record, records }])), ...records]
  if (!record && mustLink(session, order, record))
    return `it is from before the start date of ${connection.name}`
  return [...records, ...orderDrafts(session, { ...order, checked_out: true }, records)]
}

export async function syncNow(
  container: MedusaContainer,
  input: SyncNowBody,
  actor: string,
): Promise<string[]> {
  const { ledger } = syncService(container)
  const sessions = (await openSessions(container)).filter(
    ({ connection }) => (input.connection_id ?? connection.id) === connection.id,
  )
  const reasons: string[] = []
  const ids: string[] = []
  for (const session of sessions) {
    const drafts = await draftsFor(session, input)
    if (typeof drafts === "string") {
      reasons.push(drafts)
      continue
    }
    const found = await ledger.find(drafts)
    // The entity itself is compared again. Of the rest, what a person skipped may be booked by hand.
    const due = drafts.filter(
      (draft, i) =>
        draft.entity === input.entity ||
        (!found[i]?.skipped_by && (found[i]?.state !== "synced" || found[i].seen !== draft.seen)),
    )
    const records = await ledger.open(due)
    await retryRecords(container, records, actor)
    ids.push(...records.map(({ id }) => id))
  }
  if (ids.length) return ids
  throw new MedusaError(
    MedusaError.Types.NOT_ALLOWED,
    `It cannot be synced: ${reasons.join("; ") || "there is no working connection"}`,
  )
}
