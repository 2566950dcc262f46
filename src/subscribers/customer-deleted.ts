import type { SubscriberArgs, SubscriberConfig } from "@medusajs/framework"
import { forgetCustomers } from "../flows/erasure"
import { enqueueJob, RECURRING_KEY } from "../modules/queue"

export default async function customerDeleted({
  event,
  container,
}: SubscriberArgs<{ id: string | string[] }>): Promise<void> {
  await forgetCustomers(container, [event.data.id].flat())
  await enqueueJob(container, { type: "sync.sweep", key: RECURRING_KEY })
}

export const config: SubscriberConfig = {
  event: "customer.customer.deleted",
  context: { subscriberId: "queue-hub-customer-deleted" },
}
