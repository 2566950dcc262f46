import type { RemoteRecord } from "../../connectors/contract"
import type { Session } from "../connections/session"
import { decideLink, severalMatches } from "../records/linking"
import { loaders } from "../records/loaders"

/** The remote's customer with this email. Throws if it has several. */
export async function matchByEmail(
  { remote, connection }: Session,
  email: string,
): Promise<RemoteRecord | undefined> {
  const candidates = (await remote.customers?.find?.({ email })) ?? []
  const decision = decideLink({ ours: {}, candidates, mayCreate: true })
  if (decision.action === "ask")
    throw severalMatches(connection.name, candidates, "customer", "email")
  return decision.remote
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
