import type { AxiosInstance } from "axios"
import { HUB } from "../demo/admin-client"
import type { StoreOrder } from "./check/store-orders"
import { pause, type Context } from "./context"
import type { Remote } from "./remotes/remote"

const ROUND_SECONDS = 5

const hasShipped = ({ shipped }: StoreOrder): boolean => Object.keys(shipped).length > 0

/** The numbers of the orders that a restore has left in the store, but without their fulfillment. */
export function unshippedByRestore(before: StoreOrder[], restored: StoreOrder[]): string[] {
  const shipped = new Set(before.filter(hasShipped).map(({ id }) => id))
  return restored
    .filter((order) => shipped.has(order.id) && !hasShipped(order))
    .map(({ reference }) => reference)
}

/**
 * The store fetches such an order's shipment again, and cannot know the invoice that it once made for
 * it. The hub then asks the merchant to link that invoice, and this does so, for these orders only.
 */
export async function linkLostInvoices(
  context: Context,
  admin: AxiosInstance,
  erps: Remote[],
  references: string[],
  isOver: () => boolean,
): Promise<void> {
  const linkFailed = async (): Promise<void> => {
    const { data } = await admin.get<{ records: Record<"id" | "reference", string>[] }>(
      `${HUB}/records?entity=invoice&state=failed`,
    )
    for (const { id, reference } of data.records) {
      if (!references.includes(reference)) continue
      const numbers = await Promise.all(erps.map((erp) => erp.invoiceOf!(reference)))
      await admin.post(`${HUB}/records/${id}/link`, { remote_id: numbers.find(Boolean) })
      context.log(`The merchant linked the invoice of #${reference}`)
    }
  }
  for (; references.length && !isOver(); await pause(context, ROUND_SECONDS)) {
    // A fault may break the request. An invoice that is never linked ends as stuck.
    await linkFailed().catch(() => {})
  }
}
