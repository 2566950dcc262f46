import type { MedusaContainer } from "@medusajs/framework/types"
import { queueService } from "../modules/queue"
import { runDueJobs, TICK_SECONDS } from "../workflows/operations/cron"

/** Runs the due jobs of a store that was booted without a worker, such as by a script of its own. */
export default async function drain(container: MedusaContainer): Promise<void> {
  const service = queueService(container)
  if (!(await service.reliesOnScheduledJobs())) return
  await runDueJobs(service, { trigger: "schedule", seconds: TICK_SECONDS })
}

export const config = { name: "queue-hub-drain", schedule: "* * * * *" }
