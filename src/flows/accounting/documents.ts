import type { BillDocument, CashDocument } from "../../connectors/documents"
import type { StoreMovement, StoreOrder } from "../../medusa/types"
import type { Bill } from "../books/bill"
import { paymentMethodValue } from "../mappings/store-values"
import { datedFields, orderFields } from "../orders/document"

export function cashEntity({ type }: StoreMovement): "payment" | "refund" {
  return type === "capture" ? "payment" : "refund"
}

export function cashDocument(
  order: StoreOrder,
  cash: StoreMovement,
  timeZone: string,
): CashDocument {
  return {
    ...datedFields(cashEntity(cash), order, cash, timeZone),
    ...orderFields(order),
    amount: cash.amount,
    payment_id: cash.payment?.id ?? null,
    method: paymentMethodValue(cash.method),
    note: cash.note,
  }
}

export function billDocument(order: StoreOrder, bill: Bill, timeZone: string): BillDocument {
  const { reason, lines, net_total, tax_total, total } = bill
  return {
    ...datedFields(bill.entity, order, bill, timeZone),
    ...orderFields(order),
    reason,
    lines,
    restock: order.receipts.find(({ id }) => id === bill.id)?.undamaged,
    net_total,
    tax_total,
    total,
  }
}
