import { rowSubscriber } from "../flows/changes/events"

const { handler, config } = rowSubscriber("refund", {
  "payment.refunded": "payment",
  "payment.refund.created": "refund",
  "payment.refund.updated": "refund",
})

export { config }
export default handler
