import { Gauge, Registry } from "prom-client"
import type { QueueModuleService } from "../../../modules/queue"
import { judge } from "../../../modules/queue/operations/health"
import type { Queue } from "../../../types/queue-api"

type Sample = [labels: Record<string, string>, value: number | boolean]

/** The figures come from the database, so every process reports the same. Labels hold only ids. */
export async function collectMetrics({ operations }: QueueModuleService): Promise<Registry> {
  const [checkup, tasks] = await Promise.all([operations.checkUp(), operations.listMaintenance()])
  const { now, queues, counts, workers, paused, silence, average_duration_ms } = checkup.overview
  const registry = new Registry()
  const gauge = (name: string, help: string, samples: Sample[]): void => {
    const labelNames = Object.keys(samples[0]?.[0] ?? {})
    const metric = new Gauge({ name: `queue_hub_${name}`, help, labelNames, registers: [registry] })
    for (const [labels, value] of samples) metric.set(labels, Number(value))
    if (!samples.length) registry.removeSingleMetric(`queue_hub_${name}`)
  }
  const one = (value: Sample[1]): Sample[] => [[{}, value]]
  const perQueue = (read: (queue: Queue) => Sample[1]): Sample[] =>
    queues.map((queue) => [{ queue: queue.id }, read(queue)])
  const secondsSince = (at?: string | null): number =>
    at ? (Date.parse(now) - Date.parse(at)) / 1000 : 0

  gauge("healthy", "Whether the health check passes.", one(judge(checkup).status === "ok"))
  gauge("silent", "Whether the store may be a copy, and runs nothing.", one(!!silence))
  gauge("workers", "Worker processes that are alive.", one(workers))
  gauge(
    "jobs",
    "Unfinished jobs.",
    queues.flatMap(({ id, counts }) =>
      Object.entries(counts).map(([status, count]): Sample => [{ queue: id, status }, count]),
    ),
  )
  gauge(
    "oldest_due_seconds",
    "How long the oldest due job has waited.",
    perQueue((queue) => secondsSince(queue.oldest_due_at)),
  )
  gauge(
    "paused",
    "Whether a person paused the queue.",
    perQueue((queue) => paused || queue.paused),
  )
  gauge(
    "held",
    "Whether the queue is on hold.",
    perQueue(({ hold }) => !!hold),
  )
  gauge(
    "held_seconds",
    "How long the hold has lasted.",
    perQueue(({ hold }) => secondsSince(hold?.since)),
  )
  gauge(
    "stalled_seconds",
    "How long ago a stalled loop last finished.",
    checkup.reasons
      .filter((reason) => reason.code === "stalled")
      .map(({ loop, since }) => [{ loop }, secondsSince(since)]),
  )
  gauge("attempts_24h", "Attempts in the last 24 hours.", [
    [{ outcome: "succeeded" }, counts.completed_24h],
    [{ outcome: "failed" }, counts.failed_24h],
  ])
  gauge("attempt_seconds_24h", "Their mean duration.", one((average_duration_ms ?? 0) / 1000))
  const done = tasks.flatMap(({ name, last }) => (last ? [{ task: name, ...last }] : []))
  gauge(
    "maintenance_age_seconds",
    "How long ago the task last ran.",
    done.map(({ task, at }) => [{ task }, secondsSince(at)]),
  )
  gauge(
    "maintenance_failed",
    "Whether that run failed.",
    done.map(({ task, error }) => [{ task }, !!error]),
  )
  return registry
}
