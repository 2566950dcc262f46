import type { ListedEntity } from "../../connectors/listing"
import type { LedgerRecord } from "../../modules/sync/ledger"
import { cashEntity } from "../accounting/documents"
import { cashOf } from "../books/cash"
import { saleOf } from "../books/sale"
import { awaitsShipping, standingFulfillments } from "../orders/progress"
import type { LedgeredOrder } from "../records/entity"

/** An order, a payment or a refund as the store has it. */
export interface Entry {
  entity: ListedEntity
  id: string
  created_at: string
  amount: string
  canceled: boolean
  /** An order with goods to ship, none of which have left. */
  unshipped?: boolean
  record: LedgerRecord | undefined
}

export function entriesOf({ order, record, records }: LedgeredOrder): Entry[] {
  const { id, created_at, status } = order
  const amount = saleOf(order).total
  const cash = cashOf(order).map((movement) => {
    const entity = cashEntity(movement)
    return {
      entity,
      id: movement.id,
      created_at: movement.created_at,
      amount: movement.amount,
      canceled: false,
      record: records.find((one) => one.entity === entity && one.local_id === movement.id),
    }
  })
  const canceled = status === "canceled"
  const unshipped = awaitsShipping(order) && !standingFulfillments(order).length
  return [{ entity: "order", id, created_at, amount, canceled, unshipped, record }, ...cash]
}
