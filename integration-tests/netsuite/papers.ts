import type { Simulator } from "../../demo/netsuite"
import type { Transaction, TransactionType } from "../../demo/netsuite/types"

/** An order's documents, as a bookkeeper would pick them from its customer's, oldest first. */
export function papersOf({ db }: Simulator, order: Transaction) {
  const reference = String(order.fields.otherRefNum).replace(/^#/, "")
  const ofType = (type: TransactionType) =>
    [
      ...db.where(type, `id in (select id from "transaction" where entity = ?)`, order.entity),
    ].filter(({ voided }) => !voided)
  const isAmong = (documents: Transaction[], id?: string) => documents.some((one) => one.id === id)
  const pays = ({ applied }: Transaction, documents: Transaction[]) =>
    applied.some(({ doc }) => isAmong(documents, doc))
  const comesFrom =
    (...sources: Transaction[]) =>
    ({ createdFrom, fields }: Transaction) =>
      createdFrom
        ? isAmong(sources, createdFrom)
        : fields.otherRefNum === reference || fields.memo === `Order ${reference}`

  const invoices = ofType("invoice").filter(comesFrom(order))
  const authorizations = ofType("returnAuthorization").filter(comesFrom(order))
  const credits = ofType("creditMemo").filter(comesFrom(...invoices, ...authorizations))
  const refunds = ofType("customerRefund").filter((one) => comesFrom()(one) || pays(one, credits))
  const payments = [
    ...ofType("customerDeposit").filter(comesFrom(order)),
    ...ofType("customerPayment").filter(
      (one) => pays(one, invoices) || refunds.some((refund) => pays(refund, [one])),
    ),
  ].sort((a, b) => Number(a.id) - Number(b.id))
  return { invoices, authorizations, credits, refunds, payments }
}
