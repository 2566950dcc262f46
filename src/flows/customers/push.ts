import type { RemoteRecord } from "../../connectors/contract"
import type { LedgerRecord } from "../../modules/sync/types"
import { customerDraft } from "../changes/detect"
import { customerDocument } from "../orders/document"
import { adopt, onlyMatch } from "../records/linking"
import { loaders } from "../records/loaders"
import { isSent, send } from "../records/send"
import type { Session } from "../connections/session"
import { readNamesakes, type StoreCustomer } from "../../medusa/read/customers"
import { problem } from "../common/problem"
import {
  requireCapability,
  isUnfinished,
  type Outcome,
  type Attempt,
  waitFor,
} from "../records/attempt"

const ERASED = "The customer was deleted or erased"

export async function syncCustomer(attempt: Attempt): Promise<Outcome> {
  const { record, sync } = attempt
  const customers = requireCapability(attempt, attempt.remote.customers)
  const customer = await loaders(sync).customer.load(record.local_id)
  if (!customer) {
    if (record.remote || !customers.find || !(await hasUnsentOrder(attempt)))
      return { skip: ERASED, seen: null }
    await send(attempt, customerDocument(standIn(record.local_id)), customers)
    return { seen: null }
  }
  const document = customerDocument(customer)

  if (customers.find && customer.email && !record.remote && record.intent?.state !== "open") {
    await waitForNamesakes(attempt, customer.email)
    const match = await matchByEmail(attempt, customer.email)
    // Nothing is written over it: anyone can type another's email into a checkout.
    if (match) await adopt(attempt, match, { link_only: true })
  }
  const { seen } = customerDraft(attempt, customer)
  // Nor later, by whoever registered with that email and can edit the profile.
  if (
    record.link_only &&
    record.sent &&
    customer.has_account &&
    !(await isSent(attempt, document))
  ) {
    const skip = `Anyone can register with an email, so this account's edits are not written over the customer that ${attempt.connection.name} had. If it is theirs, link it by hand.`
    return { seen, skip }
  }
  await send(attempt, document, customers)
  return { seen }
}

async function matchByEmail(session: Session, email: string): Promise<RemoteRecord | undefined> {
  const found = (await session.remote.customers?.find?.({ email })) ?? []
  return onlyMatch(session, found, "customer", "email")
}

/** Throws what sending the customer would, if the remote has several with their email. */
export async function checkCustomer(session: Session, local_id: string | null): Promise<void> {
  const { sync, connection, remote } = session
  if (!local_id || !remote.customers?.find) return
  const [customer, record] = await Promise.all([
    loaders(sync).customer.load(local_id),
    loaders(sync).record.load({ connection_id: connection.id, entity: "customer", local_id }),
  ])
  if (customer?.email && !record?.remote) await matchByEmail(session, customer.email)
}

/** An ERP books no order without a customer, so one who was erased is given as an id alone. */
function standIn(id: string): StoreCustomer {
  const names = { first_name: null, last_name: null, company_name: null }
  const contact = { email: null, phone: null, addresses: [], metadata: null }
  return { id, ...names, ...contact, has_account: false, dormant: false }
}

async function hasUnsentOrder({ record, sync }: Attempt): Promise<boolean> {
  const orders = await sync.db.query(
    `select from "order" o join queue_hub_record r on r.local_id = o.id and r.entity = 'order'
    where o.customer_id = ? and r.connection_id = ? and r.remote is null and r.skipped_by is null limit 1`,
    [record.local_id, record.connection_id],
  )
  return orders.length > 0
}

/** A guest and an account can share an email. They take turns, so that the second finds the first. */
async function waitForNamesakes(attempt: Attempt, email: string): Promise<void> {
  const { record, sync } = attempt
  const ids = await readNamesakes(sync.db, record.local_id, email)
  const others = await sync.ledger.find(ids.map((local_id) => ({ ...record, local_id })))
  const earlier = others.filter((other): other is LedgerRecord => !!other && other.id < record.id)
  await waitFor(attempt, earlier, (other) => !other?.remote && isUnfinished(other))
}

/** The remote's record of an order's customer, if the remote keeps customers. Waits until it has one. */
export async function ensureCustomer(
  attempt: Attempt,
  customer_id: string | null,
): Promise<RemoteRecord | null> {
  const { sync, connection, remote } = attempt
  if (!customer_id || !remote.customers?.find) return null
  const key = { connection_id: connection.id, entity: "customer", local_id: customer_id } as const
  const needsStandIn = (record?: LedgerRecord): boolean =>
    record?.skip_reason === ERASED && !record.remote && !attempt.record.remote
  await waitFor(
    attempt,
    [key],
    (record) => (!record?.synced_at && isUnfinished(record)) || needsStandIn(record),
  )
  const record = await loaders(sync).record.load(key)
  if (!record?.remote && record?.skipped_by) {
    throw problem(`The order's customer was skipped, so ${connection.name} does not have them`, {
      cause: "the customer was skipped",
      remedy: "Choose Sync now on the customer's page, then retry.",
    })
  }
  return record?.remote ?? null
}
