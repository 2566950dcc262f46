import type { StoreMovement, StoreOrder } from "../../medusa/types"
import type { RecordRequest } from "../../modules/sync/ledger"
import { cashOf } from "../books/cash"
import type { Session } from "../connections/session"
import { billsOf } from "../orders/bills"
import { requestFor } from "../orders/requests"
import { HANDOVER_OF, isOurs, scopeOf } from "../orders/scope"
import type { LedgeredOrder } from "../records/entity"
import { entityNamed, isEntityOn } from "../records/registry"
import { cashEntity } from "./documents"

export type AccountingEntity = keyof typeof HANDOVER_OF

/** An accounting document never changes once it exists, so its id serves as its digest. */
export function accountingRequests(
  session: Session,
  { order, record }: Pick<LedgeredOrder, "order" | "record">,
  entities: AccountingEntity[],
  cashIn: (order: StoreOrder) => StoreMovement[] = cashOf,
): RecordRequest[] {
  const wanted = entities.filter((entity) => isEntityOn(session, entityNamed(entity)))
  const scope = scopeOf(session, order, record)
  const cash = (wanted.includes("payment") || wanted.includes("refund") ? cashIn(order) : [])
    .filter((movement) => isOurs(scope, HANDOVER_OF[cashEntity(movement)], movement))
    .map((movement) => ({ id: movement.id, entity: cashEntity(movement) }))
  return [...cash, ...billsOf(record).filter(({ elsewhere }) => !elsewhere)]
    .filter(({ entity }) => wanted.includes(entity))
    .map(({ entity, id }) => Object.assign(requestFor(session, order, entity, id), { seen: id }))
}
