import type { MedusaContainer } from "@medusajs/framework/types"
import { ContainerRegistrationKeys, Modules } from "@medusajs/framework/utils"
import {
  createOrderFulfillmentWorkflow,
  createOrderShipmentWorkflow,
  updateFulfillmentWorkflow,
} from "@medusajs/medusa/core-flows"
import { isDeepStrictEqual } from "node:util"
import type { Tracking } from "../../connectors/documents"
import { webUrl } from "../../connectors/text"
import { registerHalfMade, releaseFulfilled } from "./half-made-fulfillments"
import { inStore } from "./refusal"
import type { StoreFulfillment, StoreLine, StoreOrder } from "../types"

/** By line id, the one of the order's shipping options that serves the product's shipping profile. */
async function shippingOptionsByLine(
  container: MedusaContainer,
  order: StoreOrder,
  line_ids: string[],
): Promise<Map<string, string | undefined>> {
  const option_ids = order.lines[order.version]
    .filter(({ kind }) => kind === "shipping")
    .map(({ product }) => product.key)
  const options = await container
    .resolve(Modules.FULFILLMENT)
    .listShippingOptions(
      { id: option_ids },
      { select: ["id", "shipping_profile_id"], order: { id: "ASC" } },
    )
  const items = await container
    .resolve(Modules.ORDER)
    .listOrderLineItems({ id: line_ids }, { select: ["id", "product_id"] })
  const { data: links } = await container.resolve(ContainerRegistrationKeys.QUERY).graph({
    entity: "product_shipping_profile",
    fields: ["product_id", "shipping_profile_id"],
    filters: { product_id: items.flatMap(({ product_id }) => product_id ?? []) },
  })
  return new Map(
    items.map(({ id, product_id }) => {
      const profile_id = links.find((link) => link.product_id === product_id)?.shipping_profile_id
      return [id, options.find((option) => option.shipping_profile_id === profile_id)?.id]
    }),
  )
}

/** Medusa wants a fulfillment for each shipping option, and another for goods that need none. */
export async function createFulfillment(
  container: MedusaContainer,
  order: StoreOrder,
  goods: { line: StoreLine; quantity: number }[],
  { origin, location_id }: { origin: StoreFulfillment["origin"]; location_id?: string },
): Promise<void> {
  const options = await shippingOptionsByLine(
    container,
    order,
    goods.map(({ line }) => line.id),
  )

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
      // This date marks a shipment from before the sync took over, which is no news to the customer.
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
  // A tracking number that was entered in the store stays until the remote has one.
  const hasNewTracking = labels.length > 0 && !isDeepStrictEqual(labels, labelsOf(present))
  if (shipped_at && !hasNewTracking) return
  const input = {
    id,
    shipped_at: new Date(shipped_at ?? Date.now()),
    ...(hasNewTracking && { labels }),
  }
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
