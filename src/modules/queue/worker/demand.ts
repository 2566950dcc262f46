import { randomUUID } from "node:crypto"
import type { DrainOptions, DrainResult } from "../types"
import type { Ending } from "./verdict"

export interface DemandOptions extends DrainOptions {
  /** The background worker's, which lasts until it is stopped. */
  standing?: boolean
  past_hold?: boolean
}

/** A reason to claim jobs: the background worker, Process Now, a cron call or immediate mode. */
export class Demand {
  /** A person's request is a run of its own; other work is grouped by time. */
  readonly stretch?: string
  /** Whether a claim might find something. */
  hungry = true
  /** Whether its last claim filled every slot. */
  backlogged = false
  /** What it still waits for: its claim, its jobs until they are settled, their hooks, probes. */
  open = 0
  /** On a copy of the live database, which must run nothing. */
  silenced = false
  /** Jobs that a hold sent back. */
  held = 0
  /** Jobs whose handler chose to wait. */
  waited = 0
  private readonly result: DrainResult = { succeeded: 0, failed: 0, skipped: 0 }
  private readonly completion = Promise.withResolvers<DrainResult>()
  private readonly deadline: number
  private unstarted: number
  private ended = false
  private fault?: unknown

  constructor(readonly options: DemandOptions) {
    this.unstarted = options.limit ?? Infinity
    this.deadline = performance.now() + (options.seconds ?? Infinity) * 1000
    if (options.trigger === "manual") this.stretch = randomUUID()
  }

  get done(): Promise<DrainResult> {
    return this.completion.promise
  }

  /** How many more jobs it wants now. */
  get appetite(): number {
    const wants = this.hungry && !this.ended && !this.silenced
    return wants && performance.now() < this.deadline ? this.unstarted : 0
  }

  claiming(slots: number): void {
    this.hungry = this.backlogged
    this.open++
    this.unstarted -= slots
  }

  claimed(slots: number, jobs: number): void {
    // Queues share the slots, so even a claim that fell short may have left more.
    if (jobs > 0) this.hungry = true
    this.backlogged = jobs === slots
    this.open += jobs - 1
    this.unstarted += slots - jobs
  }

  count({ outcome }: Ending): void {
    if (outcome === "waiting") {
      this.waited++
      // A wait is not counted against the limit, or a batch could end with nothing done.
      this.unstarted++
      this.hungry = true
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
    if (this.open > 0 || this.appetite > 0 || (this.options.standing && !this.ended)) return false
    if (this.fault) this.completion.reject(this.fault)
    else this.completion.resolve(this.result)
    return true
  }
}
