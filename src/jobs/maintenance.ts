import type { MedusaContainer } from "@medusajs/framework/types"
import { queueService } from "../modules/queue"
import { runMaintenance } from "../workflows/operations/cron"

/**
 * Does the maintenance and sends the alerts of a store that was booted without a worker. Under
 * `medusa start` the queue does both on timers of its own (see `Operations`), because one scheduled
 * job of the store that hangs can stop all the others.
 */
export default async function maintenance(container: MedusaContainer): Promise<void> {
  const service = queueService(container)
  if (await service.reliesOnScheduledJobs()) await runMaintenance(service)
}

export const config = { name: "queue-hub-maintenance", schedule: "* * * * *" }
