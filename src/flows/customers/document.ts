import type { CustomerDocument } from "../../connectors/documents"
import type { StoreCustomer } from "../../medusa/read/customers"
import { identity } from "../records/identity"

export function customerDocument({
  dormant: _dormant,
  ...customer
}: StoreCustomer): CustomerDocument {
  return { ...identity("customer", customer.id), ...customer }
}

/** An ERP books no order without a customer, so one who was erased is given as an id alone. */
export function standInDocument(id: string): CustomerDocument {
  const names = { first_name: null, last_name: null, company_name: null }
  const contact = { email: null, phone: null, addresses: [], metadata: null }
  return { ...identity("customer", id), ...names, ...contact, has_account: false }
}
