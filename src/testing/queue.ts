import type { Knex } from "@medusajs/framework/mikro-orm/knex"
import type { MedusaContainer } from "@medusajs/framework/types"
import { ContainerRegistrationKeys } from "@medusajs/framework/utils"
import { queueService, type DrainOptions, type DrainResult, type JobFilter } from "../modules/queue"
import { clockSource } from "../modules/queue/sql/shared"
import type { JobDetail } from "../types/queue-api"

type Container = Pick<MedusaContainer, "resolve">

/** Runs every due job, and those that they enqueue, until none is left. */
export function drainJobs(
  container: Container,
  options: Partial<DrainOptions> = {},
): Promise<DrainResult> {
  return queueService(container).drain({ trigger: "manual", ...options })
}

/** Oldest first, finished ones included, with their payloads and attempts; the newest 1,000 at most. */
export async function listEnqueuedJobs(
  container: Container,
  filter: JobFilter = {},
): Promise<JobDetail[]> {
  const queue = queueService(container)
  const { jobs } = await queue.searchJobs(filter, { limit: 1000 })
  return Promise.all(jobs.toReversed().map(({ id }) => queue.retrieveJob(id)))
}

/**
 * Moves the queue's clock forward for every process on this database, and for good: it is for
 * test databases only. Backoff, `run_at`, leases, holds and schedules follow it; timeouts do not.
 */
export async function advanceClock(container: Container, seconds: number): Promise<void> {
  // oxlint-disable-next-line layout/medusa-internals -- It replaces the queue's own clock function.
  const knex = container.resolve<Knex>(ContainerRegistrationKeys.PG_CONNECTION)
  const { rows } = await knex.raw(
    "select extract(epoch from queue_hub_now() - statement_timestamp())::float8 + ? as offset",
    [seconds],
  )
  await knex.raw(clockSource(rows[0].offset))
}
