import { rowSubscriber } from "../flows/changes/events"

const { handler, config } = rowSubscriber("customer", {
  "customer.created": "customer",
  "customer.updated": "customer",
  "customer.customer.created": "customer",
  "customer.customer.updated": "customer",
  "customer.customer-address.created": "customer_address",
  "customer.customer-address.updated": "customer_address",
  "customer.customer-address.deleted": "customer_address",
})

export { config }
export default handler
