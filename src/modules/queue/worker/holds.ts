import { captureError, type CapturedError } from "../capture"
import type { Engine } from "../engine"
import { callSafely, QUEUE_HELD_EVENT } from "../hooks"
import { JobError } from "../job-error"
import { findProbe, typeNames } from "../registry"
import { NOTIFY_CHANNEL } from "../sql/shared"
import type { Probe } from "../types"
import { isRemoteKind, type ClaimedJob } from "./verdict"

const PROBE_TIMEOUT_MS = 30_000
const STRIKES_TO_HOLD = 3
const LONGEST_RETRY_AFTER_SECONDS = 86_400

/** 5 s, doubling with each setback up to a minute. */
const NEXT_PROBE = "queue_hub_now() + make_interval(secs => least(5 * 2 ^ least(setbacks, 4), 60))"

/** Runs one job of a held queue, and tells whether the remote took it. */
export type Trial = (queue: string, jobId: string) => Promise<"passed" | "failed" | "waited">

/** Decides whether a failure is the job's or its remote's, and holds and resumes queues. */
export class Holds {
  private readonly probing = new Map<string, Promise<CapturedError | undefined>>()

  constructor(
    private readonly engine: Engine,
    private readonly trial: Trial,
  ) {}

  /** Holds the queue if its remote caused the failure. Returns whether it did: the job then spends no attempt. */
  async holdIfRemoteFailed(job: ClaimedJob, error: CapturedError): Promise<boolean> {
    const reason = await this.blameRemote(job, error)
    if (reason) await this.hold(job.queue, reason)
    return reason !== undefined
  }

  /** Starts a check of each held queue that is due for one, unless another process already has. */
  async startChecks(): Promise<Promise<void>[]> {
    const due = await this.engine.db.query<{ id: string; kind: string }>(
      `update queue_hub_queue set probe_at = ${NEXT_PROBE}, setbacks = setbacks + (hold ->> 'kind' <> 'rate_limit')::int
       where id in (select id from queue_hub_queue where probe_at <= queue_hub_now() for no key update skip locked)
       returning id, hold ->> 'kind' as kind`,
    )
    return due.map(async ({ id, kind }) => {
      if (kind === "rate_limit" || (await this.hasRecovered(id))) await this.resume(id)
    })
  }

  private async blameRemote(
    job: ClaimedJob,
    error: CapturedError,
  ): Promise<CapturedError | undefined> {
    if (error.failure.kind === "rate_limit") return error
    if (!isRemoteKind(error.failure.kind)) return undefined
    const probe = findProbe(job.queue)
    if (probe) return this.sharedProbe(probe, job.queue)
    const [{ out }] = await this.engine.db.query<{ out: boolean }>(
      `update queue_hub_queue set strikes = array_remove(strikes[:${STRIKES_TO_HOLD}], $2) || $2::bigint
       where id = $1 returning cardinality(strikes) >= ${STRIKES_TO_HOLD} as out`,
      [job.queue, job.id],
    )
    return out ? error : undefined
  }

  private async hasRecovered(queue: string): Promise<boolean> {
    const probe = findProbe(queue)
    if (probe) {
      const error = await this.sharedProbe(probe, queue)
      if (error) await this.hold(queue, error, { only_if_held: true })
      return !error
    }
    let job = await this.nextTrialJob(queue)
    if (!job) return true
    while (job && !job.running) {
      const result = await this.trial(queue, job.id)
      if (result !== "waited") return result === "passed"
      // A job that only waited says nothing about the remote, so the next one is tried.
      job = await this.nextTrialJob(queue)
    }
    return false
  }

  /** The job tried longest ago stands in for a probe, so a few bad jobs cannot keep the hold on. */
  private async nextTrialJob(queue: string): Promise<{ id: string; running: boolean } | undefined> {
    const [job] = await this.engine.db.query<{ id: string; running: boolean }>(
      `select id, lease is not null as running from queue_hub_live_job
       where queue = $1 and (ready or lease is not null) and type = any($2)
       order by running desc, bulk, started_at nulls first, id limit 1`,
      [queue, typeNames()],
    )
    return job
  }

  /** Jobs that fail together share one probe. */
  private sharedProbe(probe: Probe, queue: string): Promise<CapturedError | undefined> {
    const answer =
      this.probing.get(queue) ??
      this.runProbe(probe, queue)
        .then(() => undefined, captureError)
        .finally(() => this.probing.delete(queue))
    this.probing.set(queue, answer)
    return answer
  }

  private async runProbe(probe: Probe, queue: string): Promise<void> {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS)
    const overdue = new Promise((_, reject) => {
      signal.onabort = () =>
        reject(new JobError("timeout", "The connection test got no answer in time"))
    })
    await Promise.race([
      overdue,
      (async () => probe.check({ queue, signal, container: this.engine.container }))(),
    ])
  }

  private async hold(
    queue: string,
    { failure, retry_after_seconds }: CapturedError,
    { only_if_held = false } = {},
  ): Promise<void> {
    const wait =
      failure.kind === "rate_limit" && retry_after_seconds
        ? Math.min(Math.max(retry_after_seconds, 0), LONGEST_RETRY_AFTER_SECONDS)
        : null
    const [held] = await this.engine.db.query<{ is_new: boolean }>(
      `update queue_hub_queue q set hold = $2,
         held_since = coalesce(held_since, queue_hub_now()),
         setbacks = setbacks + was.free::int,
         probe_at = coalesce(greatest(probe_at, queue_hub_now() + make_interval(secs => $3)), ${NEXT_PROBE})
       from (select hold is null as free from queue_hub_queue where id = $1 for no key update) was
       where id = $1 and not (was.free and $4) returning was.free as is_new`,
      [queue, failure, wait, only_if_held],
    )
    if (!held?.is_new) return
    this.engine.logger.warn(
      `Queue Hub: queue "${queue}" is on hold: ${JSON.stringify(failure.cause)}`,
    )
    await callSafely(this.engine, QUEUE_HELD_EVENT, () =>
      this.engine.emit(QUEUE_HELD_EVENT, { id: queue, error: failure }),
    )
  }

  private async resume(queue: string): Promise<void> {
    await this.engine.db.query(
      `update queue_hub_queue set hold = null, held_since = null, probe_at = null, resumed_at = queue_hub_now()
       where id = $1 and hold is not null returning pg_notify('${NOTIFY_CHANNEL}', '')`,
      [queue],
    )
  }
}
