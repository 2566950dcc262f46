import { rowSubscriber } from "../flows/changes/events"

// Medusa's module events (`payment.capture.created`) also fire where its workflows emit nothing.
const { handler, config } = rowSubscriber("order", {
  "order.placed": "order",
  "order.updated": "order",
  "order.canceled": "order",
  "order.completed": "order",
  "order.archived": "order",
  "order.order.updated": "order",
  "order-edit.confirmed": "order",
  "order.fulfillment_created": "order",
  "order.fulfillment_canceled": "order",
  "order.return_received": "order",
  "order.claim_created": "order",
  "order.exchange_created": "order",
  "shipment.created": "fulfillment",
  "delivery.created": "fulfillment",
  "fulfillment.fulfillment-label.created": "fulfillment_label",
  "payment.captured": "payment",
  "payment.capture.created": "capture",
})

export { config }
export default handler
