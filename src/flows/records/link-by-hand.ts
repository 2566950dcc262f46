import type { MedusaContainer } from "@medusajs/framework/types"
import type { Remote, RemoteRecord, TypedQuery } from "../../connectors/contract"
import { invalid } from "../../modules/queue/validate"
import { type SyncModuleService, syncService } from "../../modules/sync"
import type { Entity, LedgerRecord } from "../../modules/sync/types"
import type { LinkBody } from "../../types/sync"
import { retryRecords } from "./actions"
import { cashOf } from "../books/cash"
import { saleOf } from "../books/sale"
import { billsOf } from "../orders/requests"
import { adopt } from "./linking"
import { loaders } from "./loaders"
import { askRemote, refuse } from "../connections/session"
import { differenceOf, type Priced } from "./verify"

type Finder = { find?(query: TypedQuery): Promise<RemoteRecord[]> }

export function finders({
  orders,
  customers,
  payments,
  invoices,
  credits,
  refunds,
}: Remote): Map<Entity, Required<Finder>> {
  const all = {
    order: orders,
    customer: customers,
    payment: payments,
    invoice: invoices,
    credit: credits,
    refund: refunds,
  }
  return new Map(
    Object.entries(all).filter(([, finder]) => finder?.find) as [Entity, Required<Finder>][],
  )
}

/** The record's job then takes the remote's as standing for what the store has now. */
export async function linkRecord(
  container: MedusaContainer,
  record: LedgerRecord,
  { remote_id: text, accept_difference }: LinkBody,
  actor: string,
): Promise<void> {
  const sync = syncService(container)
  const { connection_id, entity } = record
  const remote = await askRemote(
    container,
    connection_id,
    async ({ remote, connection: { name } }) => {
      const finder = finders(remote).get(entity)
      if (!finder) throw invalid(`${name} cannot look up a record of this kind (${entity})`)
      const found = await finder.find({ text })
      if (found.length === 1) return found[0]
      throw invalid(
        `Invalid request: remote_id: ${name} has ${found.length || "no"} matches for "${text}"`,
      )
    },
  ).catch(refuse)

  // Several of the store's customers can be one person.
  const others =
    entity === "customer" ? [] : await sync.ledger.byRemoteId(connection_id, entity, [remote.id])
  const taken = others.find(({ id }) => id !== record.id)
  if (taken)
    throw invalid(`"${text}" already stands for another ${entity}, of order #${taken.reference}`)
  const difference = differenceOf(
    await sync.getConnection(connection_id),
    await priceOf(sync, record),
    remote,
  )
  if (difference?.of === "currency")
    throw invalid(`${difference.message}, so they cannot be linked`)
  if (difference && !accept_difference)
    throw invalid(
      `${difference.message}. If it is the right one all the same, confirm that (accept_difference).`,
    )

  // A person vouches for a customer whom only an email had linked, so their edits are now sent.
  if (entity === "customer" && record.remote?.id === remote.id)
    await sync.ledger.advance(record, { link_only: false })
  else await adopt({ sync, record }, remote, entity === "customer" ? { link_only: false } : {})
  await retryRecords(container, [record], actor)
}

/** What the store has now for an order or one of its documents. */
async function priceOf(sync: SyncModuleService, record: LedgerRecord): Promise<Priced> {
  const order = record.order_id && (await loaders(sync).order.load(record.order_id))
  if (!order) return {}
  const parent = await loaders(sync).record.load({ ...record, entity: "order", local_id: order.id })
  const totals = [
    { id: order.id, total: saleOf(order).total },
    // A goodwill credit note has its refund's id.
    ...(record.entity === "invoice" || record.entity === "credit"
      ? billsOf(parent)
      : cashOf(order).map(({ id, amount }) => ({ id, total: amount }))),
  ]
  const total = totals.find(({ id }) => id === record.local_id)?.total
  return { total, currency_code: order.currency_code }
}
