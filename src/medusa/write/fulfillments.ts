import type { MedusaContainer } from "@medusajs/framework/types"
import { ContainerRegistrationKeys, Modules } from "@medusajs/framework/utils"
import {
  createOrderFulfillmentWorkflow,
  createOrderShipmentWorkflow,
  updateFulfillmentWorkflow,
} from "@medusajs/medusa/core-flows"
import type { Tracking } from "../../connectors/documents"
import { webUrl } from "../../connectors/text"
import { syncService } from "../../modules/sync"
import { digest } from "../../flows/common/digest"
import { registerHalfMade, releaseFulfilled } from "./half-made-fulfillments"
import { inStore } from "./refusal"
import type { StoreFulfillment, StoreLine, StoreOrder } from "../types"

/** For each line, the order's shipping option that serves the product's shipping profile. */
const OPTIONS = `
  select li.id, min(option.id) as option_id from order_line_item li
  join product_shipping_profile link on link.product_id = li.product_id and link.deleted_at is null
  join shipping_option option on option.shipping_profile_id = link.shipping_profile_id
  where li.id = any(?) and option.id = any(?) and option.deleted_at is null group by li.id`

/** Medusa wants a fulfillment for each shipping option, and another for goods that need none. */
export async function createFulfillment(
  container: MedusaContainer,
  order: StoreOrder,
  goods: { line: StoreLine; quantity: number }[],
  { origin, location_id }: { origin: StoreFulfillment["origin"]; location_id?: string },
): Promise<void> {
  const used = order.lines[order.version]
    .filter(({ kind }) => kind === "shipping")
    .map(({ product }) => product.key)
  const rows = await syncService(container).db.query<Record<string, string>>(OPTIONS, [
    goods.map(({ line }) => line.id),
    used,
  ])
  const options = new Map(rows.map(({ id, option_id }) => [id, option_id]))

  for (const group of Map.groupBy(
    goods,
    ({ line }) => `${line.requires_shipping} ${options.get(line.id)}`,
  ).values()) {
    const items = group.map(({ line, quantity }) => ({ id: line.id, quantity }))
    if (await registerHalfMade(container, order.id, items, origin)) continue
    const input = {
      order_id: order.id,
      items,
      shipping_option_id: options.get(group[0].line.id),
      location_id,
      metadata: { queue_hub: origin },
      // The customer had these goods long ago.
      no_notification: origin?.shipped_at ? true : undefined,
    }
    await inStore(createOrderFulfillmentWorkflow(container).run({ input }))
  }
}

/** Marks it as shipped, with this tracking. It also finishes a workflow that a crash cut short. */
export async function shipFulfillment(
  container: MedusaContainer,
  order: StoreOrder,
  { id, origin, quantities, shipped_at, shipment_registered, tracking: present }: StoreFulfillment,
  tracking: Tracking[],
): Promise<void> {
  const items = Object.entries(quantities).map(([line, quantity]) => ({ id: line, quantity }))
  const labels = labelsOf(tracking)
  if (!shipped_at && !shipment_registered) {
    const link = {
      [Modules.ORDER]: { order_id: order.id },
      [Modules.FULFILLMENT]: { fulfillment_id: id },
    }
    await container.resolve(ContainerRegistrationKeys.LINK).create(link)
    await releaseFulfilled(container, order.id, Object.keys(quantities))
    const no_notification = origin?.shipped_at ? true : undefined
    const input = { order_id: order.id, fulfillment_id: id, items, labels, no_notification }
    await inStore(createOrderShipmentWorkflow(container).run({ input }))
    return
  }
  if (!shipment_registered) {
    const shipment = { order_id: order.id, reference: Modules.FULFILLMENT, reference_id: id, items }
    await inStore(container.resolve(Modules.ORDER).registerShipment(shipment))
  }
  // A number that was entered in the store stays until the remote has one.
  const retrack = labels.length > 0 && digest(labels) !== digest(labelsOf(present))
  if (shipped_at && !retrack) return
  const input = { id, shipped_at: new Date(shipped_at ?? Date.now()), ...(retrack && { labels }) }
  await inStore(updateFulfillmentWorkflow(container).run({ input }))
}

function labelsOf(
  tracking: Tracking[],
): { tracking_number: string; tracking_url: string; label_url: string }[] {
  const urls = new Map(tracking.map(({ number, url }) => [number.trim(), url]))
  return [...urls.keys()]
    .filter(Boolean)
    .sort()
    .map((tracking_number) => ({
      tracking_number,
      tracking_url: webUrl(urls.get(tracking_number)) ?? "",
      label_url: "",
    }))
}
