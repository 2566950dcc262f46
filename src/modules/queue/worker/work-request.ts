import { randomUUID } from "node:crypto"
import type { DrainOptions, DrainResult } from "../types"
import type { Ending } from "./verdict"

export interface WorkRequestOptions extends DrainOptions {
  /** Set for the background worker's request, which lasts until it is stopped. */
  background?: boolean
  /** Claims from a held queue too, to find out whether its remote is back. */
  past_hold?: boolean
}

/** A request to run jobs, from the background worker, Process Now, a cron call or immediate mode. */
export class WorkRequest {
  /** Makes a person's request a run of its own in Queue Logs. Other work is grouped by time. */
  readonly runKey?: string
  /** Whether a claim might find something. */
  mayFindJobs = true
  /** Whether its last claim filled every slot. */
  backlogged = false
  /** How many things must end before it is done: claims, unsettled jobs, hooks and probes. */
  open = 0
  /** True on a copy of the live database, which must run nothing. */
  silenced = false
  /** How many of its jobs went back unspent because their queue went on hold. */
  held = 0
  /** How many times a handler chose to wait. */
  waited = 0
  private readonly result: DrainResult = { succeeded: 0, failed: 0, skipped: 0 }
  private readonly completion = Promise.withResolvers<DrainResult>()
  private readonly deadline: number
  private startsLeft: number
  private ended = false
  private fault?: unknown

  constructor(readonly options: WorkRequestOptions) {
    this.startsLeft = options.limit ?? Infinity
    this.deadline = performance.now() + (options.seconds ?? Infinity) * 1000
    if (options.trigger === "manual") this.runKey = randomUUID()
  }

  get done(): Promise<DrainResult> {
    return this.completion.promise
  }

  /** How many more jobs it wants now. */
  get jobsWanted(): number {
    const wants = this.mayFindJobs && !this.ended && !this.silenced
    return wants && performance.now() < this.deadline ? this.startsLeft : 0
  }

  claiming(slots: number): void {
    this.mayFindJobs = this.backlogged
    this.open++
    this.startsLeft -= slots
  }

  claimed(slots: number, jobs: number): void {
    // Queues share the slots, so even a claim that fell short may have left more.
    if (jobs > 0) this.mayFindJobs = true
    this.backlogged = jobs === slots
    this.open += jobs - 1
    this.startsLeft += slots - jobs
  }

  count({ outcome }: Ending): void {
    if (outcome === "waiting") {
      this.waited++
      // A wait is not counted against the limit, or a batch could end with nothing done.
      this.startsLeft++
      this.mayFindJobs = true
      return
    }
    if (outcome === "held") this.held++
    if (outcome === "interrupted") return
    this.result[outcome === "held" ? "failed" : outcome]++
    this.options.onProgress?.({ ...this.result })
  }

  /** Starts no more jobs. */
  end(fault?: unknown): void {
    this.ended = true
    this.fault = fault
  }

  completeIfSatisfied(): boolean {
    if (this.open > 0 || this.jobsWanted > 0 || (this.options.background && !this.ended))
      return false
    if (this.fault) this.completion.reject(this.fault)
    else this.completion.resolve(this.result)
    return true
  }
}
