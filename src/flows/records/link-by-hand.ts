import type { MedusaContainer } from "@medusajs/framework/types"
import type { Remote } from "../../connectors/contract"
import { invalid } from "../../modules/queue/validate"
import { type SyncModuleService, syncService } from "../../modules/sync"
import type { Entity, LedgerRecord } from "../../modules/sync/ledger"
import type { LinkBody } from "../../types/sync"
import { askRemote, refuse } from "../connections/session"
import { retryRecords } from "./actions"
import { decideLink } from "./linking"
import { loaders } from "./loaders"
import { allEntities, entityNamed } from "./registry"
import type { Priced } from "./verify"

export function linkableEntities(remote: Remote): Entity[] {
  return allEntities().flatMap(({ name, finderIn }) => (finderIn?.(remote)?.find ? name : []))
}

/** The record's job then takes the remote's as standing for what the store has now. */
export async function linkRecord(
  container: MedusaContainer,
  record: LedgerRecord,
  { remote_id: text, accept_difference = false }: LinkBody,
  actor: string,
): Promise<void> {
  const sync = syncService(container)
  const { connection_id, entity } = record
  const { finderIn, sharesCounterparts } = entityNamed(entity)
  const { name } = await sync.getConnection(connection_id)
  const candidates = await askRemote(container, connection_id, async ({ remote }) => {
    const finder = finderIn?.(remote)
    if (!finder?.find) throw invalid(`${name} cannot look up a record of this kind (${entity})`)
    return finder.find({ text })
  }).catch(refuse)

  const decision = decideLink({
    ours: await priceOf(sync, record),
    candidates,
    mayCreate: false,
    chosen: { acceptsOtherTotal: accept_difference },
  })
  const { remote } = decision
  if (!remote || (decision.action === "ask" && decision.reason === "several_matches")) {
    const count = candidates.length || "no"
    throw invalid(`Invalid request: remote_id: ${name} has ${count} matches for "${text}"`)
  }
  if (!sharesCounterparts) await refuseIfTaken(sync, record, remote.id, text)
  if (decision.action === "ask" && decision.reason === "amount_differs") {
    const { of, description } = decision.difference
    throw invalid(
      of === "currency"
        ? `${name} ${description}, so they cannot be linked`
        : `${name} ${description}. If it is the right one all the same, confirm that (accept_difference).`,
    )
  }

  // Confirming a customer whom only an email had linked lets their waiting edits be sent.
  if (sharesCounterparts && record.remote?.id === remote.id)
    await sync.ledger.counterpart.confirmLink(record)
  else await sync.ledger.counterpart.link(record, "linked", remote)
  await retryRecords(container, [record], actor)
}

async function refuseIfTaken(
  { ledger }: SyncModuleService,
  { id, connection_id, entity }: LedgerRecord,
  remote_id: string,
  typed: string,
): Promise<void> {
  const claims = await ledger.byRemoteId(connection_id, entity, [remote_id])
  const other = claims.find((claim) => claim.id !== id)
  if (other)
    throw invalid(`"${typed}" already stands for another ${entity}, of order #${other.reference}`)
}

/** What the store has now for an order or one of its documents. */
async function priceOf(sync: SyncModuleService, record: LedgerRecord): Promise<Priced> {
  const order = record.order_id && (await loaders(sync).order.load(record.order_id))
  if (!order) return {}
  const parent = await loaders(sync).record.load({ ...record, entity: "order", local_id: order.id })
  const total = entityNamed(record.entity).amountOf?.(order, record.local_id, parent)
  return { total, currency_code: order.currency_code }
}
