import type { MedusaContainer } from "@medusajs/framework/types"
import type {
  BillDocument,
  CashDocument,
  CustomerDocument,
  Document,
  OrderDocument,
  ShipmentDocument,
  StatusDocument,
  StockDocument,
} from "../../connectors/documents"
import { processWide } from "../../modules/queue/process-wide"
import { isErasedOrder } from "../../medusa/read/erased"
import type { Attempt } from "../records/attempt"

interface Documents {
  order: OrderDocument
  customer: CustomerDocument
  payment: CashDocument
  refund: CashDocument
  invoice: BillDocument
  credit: BillDocument
  fulfillment: ShipmentDocument
  status: StatusDocument
  inventory: StockDocument
}

type Fields = Record<string, unknown> | undefined

/** Must give the same fields for the same state: a difference counts as a change to send. */
export type CustomFieldsHook<Sent> = (context: {
  document: Sent
  connection: { id: string; name: string; connector: string }
  container: MedusaContainer
}) => Fields | Promise<Fields>

type Registered = { entity: string; hook: CustomFieldsHook<never> }

const hooks = processWide("queueHubCustomFields", new Set<Registered>())

/** Adds fields of the store's own to what is sent. Returns a function that removes the hook again. */
export function registerCustomFields<Entity extends keyof Documents>(
  entity: Entity,
  hook: CustomFieldsHook<Documents[Entity]>,
): () => void {
  const registered = { entity, hook }
  hooks.add(registered)
  return () => void hooks.delete(registered)
}

export async function withCustomFields<Sent extends Document>(
  attempt: Attempt,
  document: Sent,
): Promise<Sent> {
  const { id, name, connector } = attempt.connection
  const context = { document, connection: { id, name, connector }, container: attempt.container }
  const { order_id } = attempt.record
  // A hook could read from the store what was erased here.
  if (hooks.size && order_id && (await isErasedOrder(attempt.sync.db, order_id))) return document
  const custom_fields = {}
  for (const { entity, hook } of hooks) {
    if (entity === attempt.record.entity)
      Object.assign(custom_fields, await (hook as CustomFieldsHook<Sent>)(context))
  }
  // Through JSON, so that the first delivery is the same as one from the ledger.
  return Object.keys(custom_fields).length
    ? { ...document, custom_fields: JSON.parse(JSON.stringify(custom_fields)) }
    : document
}
