import type { Context } from "@medusajs/framework/types"
import { Modules } from "@medusajs/framework/utils"
import type { UnfulfilledLine } from "../../read/import/orders"
import { SHIPPED_BY_SOURCE } from "../../read/imported"
import { changeOrder, type OrderAction } from "./orders"
import type { StoreTransaction } from "../transaction"

/**
 * The module's private service, which only writes the rows. Its public `createFulfillment` would
 * have a provider ship the goods again, and it generates no plain method for this model.
 */
interface FulfillmentInternals {
  fulfillmentService_: { create(data: object, context: Context): Promise<{ id: string }> }
}

const MANUAL_PROVIDER = "manual_manual"

/** Records that another shop has shipped these lines. It moves no stock. */
export async function recordShipment(
  store: StoreTransaction,
  order_id: string,
  { lines, location_id, at }: { lines: UnfulfilledLine[]; location_id: string; at: Date },
): Promise<void> {
  const fulfillments = store.container.resolve(Modules.FULFILLMENT)
  const providers = await store.call(fulfillments, (_, context) =>
    fulfillments.listFulfillmentProviders({}, { select: ["id"], order: { id: "ASC" } }, context),
  )
  const data = {
    location_id,
    provider_id: (providers.find(({ id }) => id === MANUAL_PROVIDER) ?? providers.at(0))?.id,
    requires_shipping: lines.some((line) => line.requires_shipping),
    created_at: at,
    packed_at: at,
    shipped_at: at,
    metadata: { [SHIPPED_BY_SOURCE]: true },
    items: lines.map(({ id, title, sku, quantity }) => {
      return { line_item_id: id, title, sku: sku ?? "", barcode: "", quantity }
    }),
  }
  const { id } = await store.call(fulfillments, (_, context) =>
    (fulfillments as unknown as FulfillmentInternals).fulfillmentService_.create(data, context),
  )
  await store.linkToOrder(order_id, Modules.FULFILLMENT, "fulfillment_id", id)
  await changeOrder(store, order_id, undefined, () =>
    (["FULFILL_ITEM", "SHIP_ITEM"] as const).flatMap((action) =>
      lines.map((line): OrderAction => ({
        action,
        reference: Modules.FULFILLMENT,
        reference_id: id,
        details: { reference_id: line.id, quantity: line.quantity },
      })),
    ),
  )
}
