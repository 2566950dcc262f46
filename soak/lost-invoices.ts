import type { AxiosInstance } from "axios"
import { HUB } from "../demo/admin-client"
import type { StoreOrder } from "./check/store-orders"
import { pause, type Context } from "./context"
import type { Remote } from "./remotes/remote"

const ROUND_SECONDS = 5

const hasShipped = ({ shipped }: StoreOrder): boolean => Object.keys(shipped).length > 0

/** Invoices' numbers in their ERP, by their orders' numbers in the store. */
export type LostInvoices = Map<string, string>

/** The invoices of the orders that a restore has left in the store, but without their fulfillment. */
export async function findLostInvoices(
  restored: StoreOrder[],
  erps: Remote[],
): Promise<LostInvoices> {
  const lost: LostInvoices = new Map()
  for (const { reference } of restored.filter((order) => !hasShipped(order))) {
    for (const erp of erps) {
      const number = await erp.postedInvoiceOf!(reference)
      if (number) lost.set(reference, number)
    }
  }
  return lost
}

/**
 * The store fetches such an order's shipment again, and cannot know the invoice that it once made for
 * it. The hub then asks the merchant to link that invoice, and this does so, for these orders only.
 */
export async function linkLostInvoices(
  context: Context,
  admin: AxiosInstance,
  lost: LostInvoices,
  isOver: () => boolean,
): Promise<void> {
  const linkFailed = async (): Promise<void> => {
    const { data } = await admin.get<{ records: Record<"id" | "reference", string>[] }>(
      `${HUB}/records?entity=invoice&state=failed`,
    )
    for (const { id, reference } of data.records) {
      if (!lost.has(reference)) continue
      await admin.post(`${HUB}/records/${id}/link`, { remote_id: lost.get(reference) })
      context.log(`The merchant linked the invoice of #${reference}`)
    }
  }
  for (; lost.size && !isOver(); await pause(context, ROUND_SECONDS)) {
    // A fault may break the request. An invoice that is never linked ends as stuck.
    await linkFailed().catch(() => {})
  }
}
