import type { RemoteRecord } from "../../connectors/contract"
import { readOrderRecordsOfCustomer } from "../../medusa/read/order-lookups"
import { problem } from "../common/problem"
import type { Attempt } from "../records/attempt"
import { identity } from "../records/identity"
import { decideLink } from "../records/linking"
import { ask, isOverruled, linkChoices } from "../records/questions"

/** The code with which a connector says that staff have merged, deleted or retired a customer. */
export const CUSTOMER_GONE = "customer_gone"

/** Enough for one of them to be found in the remote still. */
const ORDERS_TO_TRACE = 5

/**
 * The remote's customer with this email. Of several it takes the connector's first, since a question
 * would hold up the order, and a new one would split the customer further.
 */
export async function matchByEmail(
  attempt: Attempt,
  email: string,
): Promise<RemoteRecord | undefined> {
  const { remote, record, connection } = attempt
  const found = (await remote.customers?.find?.({ email })) ?? []
  const candidates = found.filter((one) => !isOverruled(record, one))
  const decision = decideLink({
    ours: {},
    candidates: candidates.slice(0, 1).map((one) => ({ ...one, inactive: undefined })),
    mayCreate: true,
    wasUnlinked: record.notes.link_undone,
  })
  if (decision.action !== "ask") return decision.remote
  const undone = problem("The customer's link was undone", {
    code: decision.reason,
    cause: "its link was undone",
    remedy: `Link the right customer in ${connection.name}, or book a new one.`,
    fix: { type: "link", backfill: false },
  })
  return ask(attempt, undone, {
    comparison: { rows: [] },
    choices: [...linkChoices(candidates), { action: "book_anyway" }],
    candidates,
  })
}

/** Links whoever has taken the place of a customer who is gone, or else leaves them to be found or made anew. */
export async function followSuccessor({ record, remote, sync }: Attempt): Promise<void> {
  if (!record.remote) return
  const records = await readOrderRecordsOfCustomer(sync.db, record.connection_id, record.local_id)
  const successor = await remote.customers?.successorOf?.({
    customer: record.remote,
    external_id: identity("customer", record.local_id).external_id,
    orders: records.flatMap((order) => order.remote ?? []).slice(-ORDERS_TO_TRACE),
  })
  const { counterpart } = sync.ledger
  await (successor ? counterpart.link(record, "adopted", successor) : counterpart.unlink(record))
  await counterpart.addNotes(record, { gone_customer: undefined })
}
