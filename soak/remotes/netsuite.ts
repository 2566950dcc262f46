import { randomUUID } from "node:crypto"
import { isDeepStrictEqual } from "node:util"
import { startSimulator } from "../../demo/netsuite"
import type { Transaction } from "../../demo/netsuite/types"
import { startProxy } from "../../scripts/proxy"
import { Books, bySku, type Account, type Quantities } from "../check/books"
import type { Context } from "../context"
import { SKUS, STOCK } from "../shop"
import type { Remote } from "./remote"

/** The simulator, read from its own records and not through its API. */
export async function openNetSuite({ onClose }: Context): Promise<Remote> {
  const { url, config, db, staff, integration, close } = await startSimulator()
  onClose(close)
  const proxy = await startProxy(url)
  onClose(proxy.close)
  for (const sku of SKUS) staff.setStock(sku, STOCK)
  const certificate = integration.certificates.get(config.certificate_id)!
  const skus = new Map(SKUS.map((sku) => [staff.itemId(sku), sku]))
  const units = ({ lines }: Transaction, field: "quantity" | "fulfilled"): Quantities =>
    bySku(
      lines
        .filter(({ item }) => skus.has(item))
        .map((line) => [skus.get(line.item)!, line[field] ?? 0]),
    )

  return {
    name: "NetSuite",
    connector: "netsuite",
    location: "Warehouse",
    proxy,
    config: { ...config, url: proxy.url },
    isWrite: ({ method, url: path }) => method !== "GET" && path.includes("/record/"),
    expireKey: async () => integration.certificates.clear(),
    async issueKey() {
      const certificate_id = randomUUID()
      integration.certificates.set(certificate_id, certificate)
      return { certificate_id }
    },

    async ship(reference, quantities) {
      const [order] = staff.orders(reference)
      if (order?.status !== "B" || !isDeepStrictEqual(units(order, "quantity"), quantities))
        return false
      staff.ship(reference, quantities, `N${reference}`)
      return true
    },

    postedInvoiceOf: async (reference) =>
      db.where("invoice", "true").find(({ fields }) => fields.otherRefNum === reference)?.tranId,

    async read() {
      const books = new Books(true)
      books.on_hand = bySku(SKUS.map((sku) => [sku, staff.onHand(sku)]))
      const all = (type: Transaction["type"]): [Account, Transaction][] =>
        db.where(type, "true").map((record) => {
          const { otherRefNum, memo } = record.fields
          return [books.of(String(otherRefNum ?? memo).replace("Order ", "")), record]
        })
      for (const [account, order] of all("salesOrder")) {
        const [{ symbol }] = db.all("select symbol from currency where id = ?", order.currency)
        account.sales.push({
          currency: String(symbol).toLowerCase(),
          total: order.total,
          tax: order.taxTotal,
          quantities: units(order, "quantity"),
          // Cancelled, or closed.
          canceled: ["C", "H"].includes(order.status),
        })
        account.shipped = units(order, "fulfilled")
        // Pending approval.
        account.unreleased = order.status === "A"
      }
      for (const [account, { total }] of all("customerDeposit")) account.payments.push(total)
      for (const [account, { total }] of all("customerRefund")) account.refunds.push(total)
      for (const [account, { total }] of all("invoice")) account.billed += total
      for (const [account, { total }] of all("creditMemo")) account.billed -= total
      return books
    },

    async plant({ lost, doubled, wrong }) {
      db.remove(staff.orders(lost)[0].id)
      staff.sell({ [SKUS[0]]: 1 }, doubled)
      const [order] = staff.orders(wrong)
      db.save({ ...order, total: order.total + 1 })
    },
    addToStock: async (sku) => staff.setStock(sku, staff.onHand(sku) + 1),
  }
}
