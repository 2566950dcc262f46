import type { Bookkeeper, Remote } from "../../connectors/contract"
import { cashOf } from "../books/cash"
import { billsOf } from "../orders/bills"
import { ORDER_SYNC } from "../orders/entity"
import type { EntityDefinition, SyncJobType } from "../records/entity"
import { pushBill, pushPayment, pushRefund } from "./push"
import { type AccountingEntity, accountingRequests } from "./requests"

const REFUND_SYNC: SyncJobType = { kind: "refund", label: "Refund sync", priority: 1 }

interface Particulars extends Pick<EntityDefinition, "jobType" | "switches" | "push" | "amountOf"> {
  name: AccountingEntity
  noun: string
  bookkeeperIn(remote: Remote): Bookkeeper<never> | undefined
}

function accountingEntity({ noun, bookkeeperIn, ...particulars }: Particulars): EntityDefinition {
  const { name } = particulars
  return {
    ...particulars,
    itemType: name,
    title: (number) => `Send ${noun} for order #${number}`,
    isSupportedBy: (remote) => !!remote.orders && !!bookkeeperIn(remote),
    follows: {
      requests: (session, ledgered) => accountingRequests(session, ledgered, [name]),
      linksOlderOrder: true,
    },
    finderIn: bookkeeperIn,
    async isBookedOn({ ledger }, { connection_id, order_id, synced_at }) {
      const records = await ledger.ofOrders(connection_id, [order_id ?? ""])
      return records.some(
        (other) => other.link === "created" && !!synced_at && (other.synced_at ?? 0) > synced_at,
      )
    },
    skipCovers: "everything",
    isPersonal: true,
  }
}

const cashAmount: EntityDefinition["amountOf"] = (order, id) =>
  cashOf(order).find((movement) => movement.id === id)?.amount

const billTotal: EntityDefinition["amountOf"] = (_order, id, orderRecord) =>
  billsOf(orderRecord).find((bill) => bill.id === id)?.total

export const paymentEntity = accountingEntity({
  name: "payment",
  noun: "a payment",
  jobType: ORDER_SYNC,
  switches: ["order", "payment"],
  bookkeeperIn: ({ payments }) => payments,
  push: pushPayment,
  amountOf: cashAmount,
})

export const invoiceEntity = accountingEntity({
  name: "invoice",
  noun: "an invoice",
  jobType: ORDER_SYNC,
  switches: ["order"],
  bookkeeperIn: ({ invoices }) => invoices,
  push: pushBill,
  amountOf: billTotal,
})

export const refundEntity = accountingEntity({
  name: "refund",
  noun: "a refund",
  jobType: REFUND_SYNC,
  switches: ["refund"],
  bookkeeperIn: ({ refunds }) => refunds,
  push: pushRefund,
  amountOf: cashAmount,
})

export const creditEntity = accountingEntity({
  name: "credit",
  noun: "a credit note",
  jobType: REFUND_SYNC,
  switches: ["refund"],
  bookkeeperIn: ({ credits }) => credits,
  push: pushBill,
  amountOf: billTotal,
})
