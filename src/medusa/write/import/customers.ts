import { Modules } from "@medusajs/framework/utils"
import type { Address } from "../../../connectors/documents"
import { IMPORTER } from "../../read/imported"
import type { StoreTransaction } from "../transaction"

export interface Buyer {
  email: string | null
  billing_address: Partial<Address> | null
}

/** As at a checkout: the account with that email, else the guest with it, else a new guest. */
export async function findOrCreateCustomer(
  store: StoreTransaction,
  buyer: Buyer,
): Promise<string | null> {
  const email = buyer.email?.toLowerCase()
  if (!email) return null
  // Without the lock, two orders of a new buyer that are imported at once would each create a guest.
  await store.db.query("select pg_advisory_xact_lock(hashtext('queue_hub_buyer'), hashtext(?))", [
    email,
  ])
  // The module ignores case only with ILIKE, which cannot use our index on lower(email).
  const [found] = await store.db.query<{ id: string }>(
    "select id from customer where lower(email) = ? and deleted_at is null order by has_account desc limit 1",
    [email],
  )
  if (found) return found.id
  const { first_name, last_name, company, phone } = buyer.billing_address ?? {}
  const guest = { email, first_name, last_name, company_name: company, phone, created_by: IMPORTER }
  const created = await store.call(
    store.container.resolve(Modules.CUSTOMER),
    (customers, context) => customers.createCustomers(guest, context),
  )
  return created.id
}
