import { readCustomers, type StoreCustomer } from "../../medusa/read/customers"
import type { RecordRequest } from "../../modules/sync/ledger"
import type { SyncNowBody } from "../../types/sync"
import { digest } from "../common/digest"
import type { Session } from "../connections/session"
import { dispatch, onlyChanged } from "../records/dispatch"
import type { DetectOptions } from "../records/entity"
import { loaders } from "../records/loaders"
import { isOn } from "../records/registry"
import { notInStore } from "../records/sync-now"
import { customerDocument } from "./document"

export function customerRequest({ connection }: Session, customer: StoreCustomer): RecordRequest {
  return {
    connection_id: connection.id,
    entity: "customer",
    local_id: customer.id,
    seen: digest(customerDocument(customer)),
  }
}

export async function detectCustomers(
  session: Session,
  ids: string[],
  options?: DetectOptions,
): Promise<number> {
  if (!isOn(session, "customer")) return 0
  const { db, ledger } = session.sync
  const customers = (await readCustomers(db, ids)).filter(({ dormant }) => !dormant)
  const requests = customers.map((customer) => customerRequest(session, customer))
  return dispatch(session, onlyChanged(requests, await ledger.find(requests)), options)
}

export async function requestCustomerNow(
  session: Session,
  asked: SyncNowBody,
): Promise<RecordRequest[] | string> {
  const customer = await loaders(session.sync).customer.load(asked.local_id)
  if (!customer) throw notInStore(asked)
  if (!isOn(session, "customer")) return `customer sync is off for ${session.connection.name}`
  return [customerRequest(session, customer)]
}
