import type { MedusaContainer } from "@medusajs/framework/types"
import { z } from "@medusajs/framework/zod"
import type { RemoteShipment, RemoteStatus, StockSource } from "../../connectors/contract"
import { DAY_MS } from "../../connectors/dates"
import { enqueueJob, type JobContext } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import type { Entity, LedgerRecord, RecordDraft } from "../../modules/sync/types"
import { dispatch } from "./detect"
import { digest } from "../common/digest"
import { type ShipmentDigests, shipmentDigest } from "../shipments/pull"
import { changeFor } from "../statuses/push"
import { loaders } from "../records/loaders"
import { refreshProducts, refreshStockPage } from "../stock/refresh"
import { isOn, openSession, type Session } from "../connections/session"

export const POLL_JOB = "sync.poll"
const FEEDS = {
  shipments: "Look for new shipments",
  statuses: "Look for changed statuses",
  stock: "Look for changed stock",
  all_stock: "Refresh all stock",
}
type Feed = keyof typeof FEEDS

export const pollPayload = z.object({
  connection_id: z.string(),
  feed: z.enum(Object.keys(FEEDS) as Feed[]),
  /** For `all_stock`: the last inventory item of the page before. */
  after: z.string().optional(),
})

/** A remote stamps a change when its transaction begins, and by its own clock. */
const OVERLAP_MS = 5 * 60_000

export async function enqueuePoll(
  container: MedusaContainer,
  connection_id: string,
  feed: Feed,
  after?: string,
): Promise<void> {
  await enqueueJob(container, {
    type: POLL_JOB,
    payload: { connection_id, feed, after },
    queue: connection_id,
    key: `${connection_id}:${feed}`,
    title: FEEDS[feed],
    bulk: feed === "all_stock",
  })
}

function stockSource(session: Session): StockSource | undefined {
  const { stock } = session.remote
  return isOn(session, "inventory") && stock && "read" in stock ? stock : undefined
}

export async function schedulePolls(session: Session): Promise<void> {
  const { container, sync, connection, remote } = session
  if (isOn(session, "fulfillment") && remote.shipments?.list)
    await enqueuePoll(container, connection.id, "shipments")
  if (isOn(session, "status") && remote.statuses?.list)
    await enqueuePoll(container, connection.id, "statuses")
  if (!stockSource(session)) return
  await enqueuePoll(container, connection.id, "stock")
  if (Date.now() - +((await sync.getCursor(connection.id, "all_stock")) ?? 0) < DAY_MS) return
  await enqueuePoll(container, connection.id, "all_stock")
  await sync.setCursor(connection, "all_stock", new Date())
}

export async function runPoll({
  payload,
  container,
  ...context
}: JobContext<z.output<typeof pollPayload>>): Promise<void> {
  const connection = await loaders(syncService(container)).connection.load(payload.connection_id)
  if (!connection) return
  const session = openSession(container, connection, context)
  await session.redactor.guard(() => poll(session, payload.feed, payload.after))
}

async function poll(session: Session, feed: Feed, after?: string): Promise<void> {
  const { container, sync, connection, remote } = session
  const source = stockSource(session)
  if (feed === "all_stock") {
    const next = source && (await refreshStockPage(session, source, after))
    if (next) await enqueuePoll(container, connection.id, feed, next)
    return
  }
  const began = new Date()
  // The refresh of all stock covers what came before the first poll.
  const first = feed === "stock" ? connection.updated_at : connection.start_date
  const since = new Date(+((await sync.getCursor(connection.id, feed)) ?? first) - OVERLAP_MS)
  if (feed === "shipments") {
    for await (const page of remote.shipments?.list?.({ since }) ?? [])
      await noteShipments(session, page)
  } else if (feed === "statuses") {
    for await (const page of remote.statuses?.list?.({ since }) ?? [])
      await noteStatuses(session, page)
  } else if (source) {
    for await (const page of source.changed({ since })) await refreshProducts(session, source, page)
  }
  await sync.setCursor(connection, feed, began)
}

interface Concerned<Change> {
  draft: RecordDraft
  record: LedgerRecord | undefined
  changes: Change[]
}

/** The changes by the order of ours that they concern. */
async function byOrder<Change extends { order_id: string }>(
  { sync, connection }: Session,
  entity: Entity,
  page: Change[],
): Promise<Concerned<Change>[]> {
  const groups = Map.groupBy(page, ({ order_id }) => order_id)
  const orders = await sync.ledger.byRemoteId(connection.id, "order", [...groups.keys()])
  const drafts = orders.map(({ connection_id, local_id, order_id, reference }) => ({
    connection_id,
    entity,
    local_id,
    order_id,
    reference,
  }))
  const records = await sync.ledger.find(drafts)
  return orders.map(({ remote }, i) => ({
    draft: drafts[i],
    record: records[i],
    changes: groups.get(remote?.id ?? "") ?? [],
  }))
}

function isStopped(record: LedgerRecord | undefined): record is LedgerRecord {
  return record?.state === "failed" || !!record?.skipped_by
}

async function noteShipments(session: Session, page: RemoteShipment[]): Promise<void> {
  const due = (await byOrder(session, "remote_shipments", page)).flatMap(
    ({ draft, record, changes }) => {
      const applied = (record?.sent ?? {}) as ShipmentDigests
      const news = changes.filter((shipment) => applied[shipment.id] !== shipmentDigest(shipment))
      const seen = digest(news)
      return news.length && !(isStopped(record) && record.seen === seen) ? [{ ...draft, seen }] : []
    },
  )
  await dispatch(session, due)
}

async function noteStatuses(session: Session, page: RemoteStatus[]): Promise<void> {
  const concerned = await byOrder(session, "remote_status", page)
  const orders = await session.sync.db.query<{ id: string; status: string }>(
    'select id, status from "order" where id = any(?)',
    [concerned.map(({ draft }) => draft.local_id)],
  )
  const statuses = new Map(orders.map(({ id, status }) => [id, status]))
  const due: RecordDraft[] = []
  for (const { draft, record, changes } of concerned) {
    const remoteStatus = changes.at(-1)?.status
    const change = await changeFor(
      session,
      { status: statuses.get(draft.local_id) ?? "canceled" },
      remoteStatus,
    )
    const seen = `remote:${remoteStatus}`
    const isNews = change || (record?.state === "failed" && !record.skipped_by)
    if (isNews && !(isStopped(record) && record.seen === seen)) due.push({ ...draft, seen })
  }
  await dispatch(session, due)
}
