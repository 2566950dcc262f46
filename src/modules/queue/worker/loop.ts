import { randomUUID } from "node:crypto"
import { setImmediate as nextTurn } from "node:timers/promises"
import type { Engine } from "../engine"
import { announceFailure, announceOrphans, callHooks } from "../hooks"
import { registry, type RegisteredJobType } from "../registry"
import { isOffPeak, type Settings } from "../settings"
import type { Demand } from "./demand"
import {
  claimedJobs,
  exchange,
  type Claim,
  type Exception,
  type Outcome,
  type Reply,
} from "./exchange"
import { Execution, jobInfo } from "./execution"
import { Holdings, type Term } from "./holdings"
import type { Holds } from "./holds"
import { judge, type ClaimedJob, type Ending } from "./verdict"
import { refusedWaitEnding } from "./waiting"

/** With a backlog, the database works on one half of the slots while Node runs the other. */
const EXCHANGES_IN_FLIGHT = 2
const BUSY_RETRY_MS = 100

/** What the loop needs from its worker. */
export interface Surroundings {
  engine: Engine
  holds: Holds
  settings(): Settings
  now(): Date
  report(error: unknown): void
}

/** Settles the jobs that have ended and claims more for the next demand, in one round trip. */
export class Loop {
  readonly holdings: Holdings
  demands: Demand[] = []
  private readonly outcomes: Outcome[] = []
  /** Outcomes that the database could not take just now. */
  private readonly postponed: Outcome[] = []
  private pumps = 0
  private turn = 0
  private alarm?: NodeJS.Timeout

  constructor(private readonly around: Surroundings) {
    this.holdings = new Holdings(around.engine.db)
  }

  /** Whoever asked for work goes before the background worker, which would never be done. */
  serve(demand: Demand): void {
    this.demands.splice(this.demands.at(-1)?.options.standing ? -1 : Infinity, 0, demand)
    this.wake()
  }

  wake(): void {
    for (const demand of this.demands) demand.hungry = true
    this.outcomes.push(...this.postponed.splice(0))
    if (this.pumps < EXCHANGES_IN_FLIGHT) void this.pump()
  }

  /** The demand must count the job among what it has open. */
  submit(job: ClaimedJob, demand: Demand, ending: Ending, execution?: Execution): void {
    const verdict = judge(job, ending, this.around.settings())
    const log = execution?.log.toJson()
    this.outcomes.push({ job, demand, ending, verdict, log, duration_ms: execution?.duration_ms })
    this.wake()
  }

  /** Hooks and probes can make more jobs ready, so a demand outlasts them. */
  keepOpen(demand: Demand, work: Promise<unknown> | undefined): void {
    if (!work) return
    demand.open++
    void work.catch(this.around.report).then(() => {
      demand.open--
      this.wake()
    })
  }

  private async pump(): Promise<void> {
    this.pumps++
    for (;;) {
      // Jobs that end in the same turn of the event loop are settled together.
      if (this.outcomes.length || !this.holdings.idle) await nextTurn()
      this.demands = this.demands.filter((demand) => !demand.completeIfSatisfied())
      const outcomes = this.outcomes.splice(0)
      const claim = this.nextClaim(outcomes)
      if (!outcomes.length && !claim) break
      if (claim?.demand.backlogged && this.pumps < EXCHANGES_IN_FLIGHT) void this.pump()
      await this.exchange(outcomes, claim)
    }
    this.pumps--
  }

  private nextClaim(settling: Outcome[]): Claim | undefined {
    const demand = this.demands.find(({ appetite }) => appetite > 0)
    if (!demand || (this.holdings.claiming && !demand.backlogged)) return undefined
    const settings = this.around.settings()
    const share = Math.ceil(settings.concurrency / (demand.backlogged ? EXCHANGES_IN_FLIGHT : 1))
    const reservation = this.holdings.reserve(
      settings.concurrency,
      Math.min(demand.appetite, share),
      new Set(settling.map(({ job }) => job)),
    )
    if (!reservation) return undefined
    demand.claiming(reservation.slots)
    return {
      demand,
      reservation,
      lease: randomUUID(),
      lease_seconds: settings.lease_seconds,
      off_peak: isOffPeak(settings, this.around.now()),
      turn: this.turn,
    }
  }

  private async exchange(outcomes: Outcome[], claim: Claim | undefined): Promise<void> {
    const { engine, report } = this.around
    const sentAt = performance.now()
    const reply = await exchange(engine.db, outcomes, claim).catch((error) => {
      report(error)
      this.postponed.push(...outcomes)
      if (claim && !claim.demand.options.standing) claim.demand.end(error)
    })
    if (reply) {
      outcomes.forEach((outcome, index) => this.afterSettling(outcome, reply.exceptions?.[index]))
      const { demand } = claim ?? outcomes[0]
      if (reply.orphans.length) this.keepOpen(demand, announceOrphans(engine, reply.orphans))
      // Settling frees lanes and slots, which only this round trip's own claim has seen.
      for (const other of outcomes.length ? this.demands : [])
        other.hungry ||= other !== claim?.demand
    }
    if (claim) this.afterClaiming(claim, reply?.claim, sentAt)
  }

  private afterClaiming(
    { demand, reservation, lease, lease_seconds }: Claim,
    reply: Reply["claim"],
    sentAt: number,
  ): void {
    const jobs = claimedJobs(reply?.batches ?? [], lease)
    // If empty claims counted, they could use up every turn of one source.
    if (jobs.length) this.turn = (this.turn + 1) % 2 ** 30
    this.holdings.release(reservation)
    this.holdings.soloWanted = reply?.needs_solo ?? false
    demand.claimed(reservation.slots, jobs.length)
    if (this.holdings.soloWanted && this.holdings.idle) demand.hungry = true
    if (reply?.wait_ms) this.wakeIn(reply.wait_ms)
    const term = { since: sentAt, seconds: lease_seconds }
    for (const job of jobs) void this.run(job, demand, term)
  }

  private async run(job: ClaimedJob, demand: Demand, term: Term): Promise<void> {
    const { engine, holds, settings, report } = this.around
    const type = registry.types.get(job.type) as RegisteredJobType
    const execution = new Execution(engine, type, job, settings())
    this.holdings.add(job, execution, term)
    let ending = await execution.ended
    if (ending.outcome === "failed") {
      const failure = ending
      const absorbed = holds.absorb(job, failure).catch(report)
      ending = await execution.unlessInterrupted(
        absorbed.then((held) => (held ? { ...failure, outcome: "held" } : failure)),
      )
    }
    this.submit(job, demand, ending, execution)
  }

  private afterSettling(outcome: Outcome, exception?: Exception): void {
    if (exception === "busy") {
      this.postponed.push(outcome)
      return this.wakeIn(BUSY_RETRY_MS)
    }
    const { job, demand, ending, verdict } = outcome
    if (ending.outcome === "waiting" && (exception === "cycle" || exception === "unknown_job")) {
      const failed = refusedWaitEnding(ending, exception)
      this.outcomes.push({
        ...outcome,
        ending: failed,
        verdict: judge(job, failed, this.around.settings()),
      })
      return
    }
    const { engine } = this.around
    this.holdings.remove(job)
    demand.open--
    if (exception === "stale") return
    demand.count(ending)
    const info = jobInfo(job, verdict.attempts)
    if (verdict.error) {
      const dead = verdict.status === "dead" && exception !== "rerun"
      this.keepOpen(demand, announceFailure(engine, info, verdict.error, dead))
    } else if (ending.outcome === "succeeded") {
      this.keepOpen(demand, callHooks(engine, "after", { job: info, result: ending.result }))
    }
  }

  private wakeIn(ms: number): void {
    clearTimeout(this.alarm)
    this.alarm = setTimeout(() => this.wake(), ms).unref()
  }
}
