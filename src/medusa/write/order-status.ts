import type { MedusaContainer } from "@medusajs/framework/types"
import { archiveOrderWorkflow, completeOrderWorkflow } from "@medusajs/medusa/core-flows"
import { inStore } from "./refusal"

export async function completeOrder(container: MedusaContainer, id: string): Promise<void> {
  await inStore(completeOrderWorkflow(container).run({ input: { orderIds: [id] } }))
}

export async function archiveOrder(container: MedusaContainer, id: string): Promise<void> {
  await inStore(archiveOrderWorkflow(container).run({ input: { orderIds: [id] } }))
}
