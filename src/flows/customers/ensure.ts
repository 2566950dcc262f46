import type { RemoteRecord } from "../../connectors/contract"
import type { StoreOrder } from "../../medusa/types"
import { JobError } from "../../modules/queue"
import { isUnfinished, type LedgerRecord } from "../../modules/sync/ledger"
import { problem } from "../common/problem"
import type { Attempt } from "../records/attempt"
import { loaders } from "../records/loaders"
import { waitFor } from "../records/wait"
import { CUSTOMER_GONE } from "./match"

/**
 * The id of the order's customer record. Medusa can leave an order with an email and no customer, as when
 * a failed checkout deletes the guest that another one shares. The order's own id then stands for them.
 */
export function buyerOf({ id, customer_id, email, erased }: StoreOrder): string | null {
  return customer_id ?? (email || erased ? id : null)
}

/** For an order's attempt: the remote's record of its customer, if the remote keeps customers. Waits until it has one. */
export async function ensureCustomer(
  attempt: Attempt,
  order: StoreOrder,
): Promise<RemoteRecord | null> {
  const customer_id = buyerOf(order)
  const { sync, connection, remote } = attempt
  if (!customer_id || !remote.customers?.find) return null
  const key = { connection_id: connection.id, entity: "customer", local_id: customer_id } as const
  // These were left out while no order needed them. One who was erased now goes as a stand-in.
  const wasLeftOut = (customer?: LedgerRecord): boolean =>
    !customer?.remote &&
    (customer?.reason === "switched_off" ||
      (customer?.reason === "customer_erased" && !attempt.record.remote))
  await waitFor(
    attempt,
    [key],
    (customer) => (!customer?.synced_at && isUnfinished(customer)) || wasLeftOut(customer),
  )
  const customer = await loaders(sync).record.load(key)
  if (!customer?.remote && customer?.skipped_by) {
    throw problem(`The order's customer was skipped, so ${connection.name} does not have them`, {
      code: "customer_skipped",
      cause: "the customer was skipped",
      remedy: "Choose Sync now on the customer's page, then retry.",
    })
  }
  return customer?.remote ?? null
}

/** Runs an order's write. If the remote says that its customer is gone, waits until they are replaced. */
export async function replacingGoneCustomer(
  attempt: Attempt,
  order: StoreOrder,
  customer: RemoteRecord | null,
  write: () => Promise<void>,
): Promise<void> {
  const { sync, connection, record } = attempt
  const local_id = buyerOf(order)
  try {
    await write()
  } catch (error) {
    const isGone = JobError.is(error) && error.code === CUSTOMER_GONE
    // If the same one is gone again, nobody was found, and a person must look.
    if (!isGone || !local_id || !customer || record.notes.gone_customer === customer.id) throw error
    const key = { connection_id: connection.id, entity: "customer", local_id } as const
    const gone = { gone_customer: customer.id }
    await sync.ledger.counterpart.addNotes(record, gone)
    // The customer's own job replaces them, once for all of their orders.
    const [own] = await sync.ledger.state.open([key])
    await sync.ledger.counterpart.amendNotes(own.id, (notes) => ({ ...notes, ...gone }))
    await waitFor(attempt, [key], () => true)
  }
}
