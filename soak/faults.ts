import type { ProxiedRequest } from "../scripts/proxy"
import { seeded, type Random } from "../scripts/random"
import type { Cluster } from "./cluster"
import { pause, within, type Context } from "./context"
import type { Remote } from "./remotes/remote"

const ROUND_SECONDS = 120
/** A queue that is on hold asks its remote once a minute, so a fault may wait that long to be met. */
const MEETING_SECONDS = 75
const POSTGRES_RESTARTS = "PostgreSQL restarts"
const SILENT_AT_ONCE = 3
/** Of all that the store sends to its database. */
const CHANCE_OF_SILENCE = 0.01

/** Lasts about `seconds` if it has a length of its own, and says whether it met any work. */
type Fault = (random: Random, seconds: number) => Promise<boolean>

export type EnterKey = (remote: Remote, changes: Record<string, string>) => Promise<void>

/** Each round has every fault once: the store's in turn, and beside them each remote's in turn. */
export class Faults {
  /** How often each was made, and how often it then met work. */
  readonly counts = new Map<string, { made: number; met: number }>()
  private onWrite?: (request: ProxiedRequest) => void
  private longTransaction?: Promise<unknown>

  constructor(
    private readonly context: Context,
    private readonly cluster: Cluster,
    private readonly remotes: Remote[],
    private readonly enterKey: EnterKey,
    /** The remotes whose sockets go silent. If there are any, so do the database's. */
    private readonly silenced: Remote[],
  ) {}

  count(label: string, met: boolean): void {
    const count = this.counts.get(label) ?? { made: 0, met: 0 }
    this.counts.set(label, { made: count.made + 1, met: count.met + Number(met) })
  }

  /** PostgreSQL's restarts wait for the end of `longTransaction`, which they would roll back. */
  async run(longTransaction?: Promise<boolean>): Promise<void> {
    this.longTransaction = longTransaction?.then((met) => {
      this.count("Store: a long transaction", met)
      this.longTransaction = undefined
    })
    await Promise.all([
      this.longTransaction,
      this.schedule("Store", this.ofStore()),
      ...this.remotes.map((remote) => this.schedule(remote.name, this.ofRemote(remote))),
    ])
  }

  private async schedule(target: string, faults: Record<string, Fault | undefined>): Promise<void> {
    const { context } = this
    const random = seeded(context.seed, `faults ${target}`)
    const rounds = Math.max(1, Math.round(context.seconds / ROUND_SECONDS))
    const plan = Array.from({ length: rounds }, () => random.shuffle(Object.keys(faults))).flat()
    const slot = context.seconds / plan.length
    const began = Date.now()
    for (let index = 0; plan.length; index++) {
      const [start, length] = [index + random.between(0.1, 0.5), random.between(0.2, 0.5)]
      await pause(context, start * slot - (Date.now() - began) / 1000)
      const mayCome = (fault: string): boolean =>
        fault !== POSTGRES_RESTARTS || !this.longTransaction
      if (!plan.some(mayCome)) await this.longTransaction
      const [name] = plan.splice(plan.findIndex(mayCome), 1)
      // A store without Redis keeps the slot, so that its other faults come at the same times.
      if (!faults[name]) continue
      const label = `${target}: ${name}`
      context.log(label)
      const met = await faults[name](seeded(context.seed, `${label} ${index}`), length * slot)
      this.count(label, met)
    }
    await pause(context, context.seconds - (Date.now() - began) / 1000)
  }

  private ofStore(): Record<string, Fault | undefined> {
    const { server, workers, redis, restartPostgres } = this.cluster
    const always =
      (make: (downSeconds: number) => Promise<unknown>): Fault =>
      (random) =>
        make(random.between(1, 4)).then(() => true)
    return {
      "a worker is killed": workers[0] && (() => this.killWorkerMidWrite()),
      "the server is killed": always(() => server.kill()),
      [POSTGRES_RESTARTS]: always(restartPostgres),
      "Redis restarts": redis && always(redis.restart),
      "Redis is flushed": redis && always(() => redis.command("flushall")),
      ...(this.silenced.length > 0 && {
        "database sockets go silent": (random: Random) => this.silenceDatabaseSockets(random),
      }),
    }
  }

  /** Each goes silent for good, just as a process has sent something and awaits the answer. */
  private async silenceDatabaseSockets(random: Random): Promise<boolean> {
    const proxy = this.cluster.database_proxy
    const enough = proxy.swallowed + SILENT_AT_ONCE
    proxy.swallows = () => proxy.swallowed < enough && random.between(0, 1) < CHANCE_OF_SILENCE
    const met = await within(this.context, MEETING_SECONDS, () => proxy.swallowed === enough)
    proxy.swallows = () => false
    return met
  }

  /** The worst moment: the remote has taken the write, and the worker never hears so. */
  private async killWorkerMidWrite(): Promise<boolean> {
    const [worker] = this.cluster.workers
    let killing: Promise<void> | undefined
    this.onWrite = ({ headers }) => {
      if (headers["x-soak-process"] === worker.name) killing ??= worker.kill()
    }
    const met = await within(this.context, MEETING_SECONDS, () => killing !== undefined)
    this.onWrite = undefined
    await (killing ?? worker.kill())
    return met
  }

  private ofRemote(remote: Remote): Record<string, Fault> {
    const { context } = this
    const { proxy } = remote
    let state: "well" | "down" | "throttling" | "losing" | "silent" | "expired" = "well"
    let met = 0
    proxy.refuses = () => {
      if (state === "down") return met++ % 2 ? "hang up" : { status: 503 }
      if (state !== "throttling" || met++ % 3 === 2) return undefined
      return { status: 429, headers: { "retry-after": "2" } }
    }
    proxy.swallows = (request, status) =>
      state === "silent" && status < 300 && remote.isWrite(request) && met++ === 0
    proxy.drops = (request, status) => {
      if (state === "expired" && (status === 400 || status === 401)) met++
      if (status >= 300 || !remote.isWrite(request)) return false
      this.onWrite?.(request)
      return state === "losing" && met++ % 2 === 0
    }
    const lasting = async (fault: typeof state, seconds: number): Promise<boolean> => {
      state = fault
      met = 0
      await pause(context, seconds)
      await within(context, MEETING_SECONDS, () => met)
      state = "well"
      return met > 0
    }
    return {
      "goes down": (_, seconds) => lasting("down", seconds),
      throttles: (_, seconds) => lasting("throttling", seconds),
      "loses replies": (_, seconds) => lasting("losing", seconds),
      ...(this.silenced.includes(remote) && { "a socket goes silent": () => lasting("silent", 0) }),
      "its key expires": async (_, seconds) => {
        await remote.expireKey()
        const wasRefused = await lasting("expired", seconds)
        await this.enterKey(remote, await remote.issueKey())
        return wasRefused
      },
    }
  }
}
