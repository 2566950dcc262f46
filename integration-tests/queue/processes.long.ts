import { fork } from "node:child_process"
import { once } from "node:events"
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { bareQueue, migrateQueue } from "../../scripts/bare-queue"
import { startTemporaryPostgres } from "../../scripts/postgres"
import { seeded } from "../../scripts/random"
import { registerJobType } from "../../src"
import { advanceClock } from "../../src/testing/queue"
import { sql } from "../support/database"
import { startPgBouncer } from "../support/pgbouncer"
import { until } from "../support/until"

const JOBS = 10_000
const CONCURRENCY = 2
const RATE = { max: 40, per_seconds: 1 }

registerJobType({ name: "app.job", handler() {} })

let postgres, folder, url, journal, hub
let workers = []
let databases = 0

beforeAll(async () => {
  postgres = await startTemporaryPostgres(["fsync=off"])
  folder = mkdtempSync(join(tmpdir(), "journal-"))
})
afterAll(() => {
  postgres.stop()
  rmSync(folder, { recursive: true })
})
beforeEach(async () => {
  const name = `queue_${++databases}`
  await sql(postgres.url("postgres"), `create database ${name}`)
  url = postgres.url(name)
  journal = join(folder, name)
  await migrateQueue(url)
  hub = bareQueue(url)
})
afterEach(async () => {
  const running = workers
  workers = []
  for (const worker of running) worker.kill("SIGKILL")
  await hub.close()
})

/** Keeps a worker process running, as a supervisor would. */
function supervise(slot, address = url) {
  const worker = fork(join(__dirname, "support/worker-process.ts"), [address, journal], {
    execArgv: ["--import", "tsx"],
  })
  workers[slot] = worker
  worker.on("exit", () => workers[slot] === worker && supervise(slot, address))
  return once(worker, "message")
}

const readJournal = () =>
  readFileSync(journal, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
const count = async (from) => (await sql(url, `select count(*)::int from ${from}`))[0].count
const allFinished = () =>
  until(
    async () =>
      (await hub.queue.searchJobs({ status: ["pending", "processing", "failed"] }, { limit: 0 }))
        .count === 0,
    200,
  )

/** Most run free; some have lanes, and some a queue with a concurrency or a rate limit. */
async function enqueueMix() {
  await hub.queue.updateQueue("narrow", { concurrency: CONCURRENCY })
  await hub.queue.updateQueue("rated", { rate_limit: RATE })
  await hub.queue.updateSettings({ concurrency: 30 })
  await hub.queue.enqueue(
    Array.from({ length: JOBS }, (_, n) => ({
      type: "app.job",
      payload: { ms: n % 20 ? 40 : 2 },
      queue: n % 40 === 0 ? "rated" : n % 20 === 0 ? "narrow" : "app",
      lane: n % 5 === 1 ? `lane ${n % 500}` : undefined,
    })),
  )
}

/** Replays the journal: a job is in flight from its start to its end, or to its process's death. */
async function expectLimitsAndOrderKept() {
  const inFlight = new Map()
  const lastInLane = new Map()
  const faults = []
  let mostInNarrow = 0
  for (const { event, ...job } of readJournal()) {
    if (event === "killed")
      for (const other of inFlight.values()) if (other.pid === job.pid) inFlight.delete(other.id)
    if (event === "end") inFlight.delete(job.id)
    if (event !== "start") continue
    const others = [...inFlight.values()]
    if (inFlight.has(job.id)) faults.push(`${job.id} ran twice at once`)
    if (job.lane && others.some(({ lane }) => lane === job.lane))
      faults.push(`${job.id} shared its lane`)
    if (job.lane && lastInLane.get(job.lane) > +job.id) faults.push(`${job.id} ran out of order`)
    if (others.filter(({ pid }) => pid === job.pid).length >= 30)
      faults.push(`${job.id} overfilled its process`)
    lastInLane.set(job.lane, +job.id)
    inFlight.set(job.id, job)
    mostInNarrow = Math.max(
      mostInNarrow,
      [...inFlight.values()].filter(({ queue }) => queue === "narrow").length,
    )
  }
  expect(faults).toEqual([])
  expect(mostInNarrow).toBe(CONCURRENCY)
  const [{ most }] = await sql(
    url,
    `select max(started)::int as most from (
       select count(*) over (order by a.started_at range interval '0.999999 s' preceding) as started
       from queue_hub_attempt a join queue_hub_job j on j.id = a.job_id where j.queue = 'rated') windows`,
  )
  expect(most).toBeLessThanOrEqual(RATE.max)
  expect(await count("queue_hub_job where status = 'completed'")).toBe(JOBS)
  expect(await count("queue_hub_attempt where outcome = 'succeeded'")).toBe(JOBS)
  expect(await count("queue_hub_lock")).toBe(0)
}

it("finishes 10,000 jobs on three processes through random kills and a restart of PostgreSQL", async () => {
  const random = seeded(7)
  await hub.queue.updateSettings({ paused: true })
  await enqueueMix()
  await Promise.all([0, 1, 2].map((slot) => supervise(slot)))
  await hub.queue.updateSettings({ paused: false })

  const killedAt = new Map()
  for (const step of [1, 2, 3, 4]) {
    const finished = step * 1200 + random.below(600)
    await until(
      async () =>
        (await hub.queue.searchJobs({ status: ["completed"] }, { limit: 0 })).count > finished,
    )
    if (step === 2) {
      postgres.restart()
      await until(() => hub.queue.getSettings().catch(() => null))
      continue
    }
    const victim = random.pick(workers)
    victim.kill("SIGKILL")
    await once(victim, "exit")
    killedAt.set(victim.pid, Date.now())
    appendFileSync(journal, `${JSON.stringify({ event: "killed", pid: victim.pid })}\n`)
  }
  await allFinished()
  await expectLimitsAndOrderKept()

  // With the default lease, on the real clock: this is the promise, not a measure of speed.
  const starts = Map.groupBy(
    readJournal().filter(({ event }) => event === "start"),
    ({ id }) => id,
  )
  const waits = [...starts.values()]
    .filter(([first, again]) => again && killedAt.has(first.pid))
    .map(([first, again]) => again.at - killedAt.get(first.pid))
  expect(waits.length).toBeGreaterThan(0)
  expect(Math.max(...waits)).toBeLessThan(60_000)
}, 300_000)

it("runs the same jobs once each through PgBouncer in transaction mode, and leaves no lock", async () => {
  const pooler = await startPgBouncer(url)
  try {
    await hub.close()
    hub = bareQueue(pooler.url)
    await Promise.all([0, 1, 2].map((slot) => supervise(slot, pooler.url)))
    await enqueueMix()
    await allFinished()
    await expectLimitsAndOrderKept()
    expect(readJournal()).toHaveLength(2 * JOBS)
    await until(async () => (await count("pg_locks where locktype = 'advisory'")) === 0)
  } finally {
    await pooler.stop()
  }
}, 300_000)

it("ends a job that kills its process as dead after its three attempts, and finishes its neighbours", async () => {
  await hub.queue.updateSettings({ max_attempts: 3 })
  const [killer] = await hub.queue.enqueue([
    { type: "app.job", payload: { ms: 0, fatal: true } },
    ...Array.from({ length: 5 }, () => ({ type: "app.job", payload: { ms: 200 } })),
  ])
  void supervise(0)
  for (let death = 0; death < 3; death++) {
    await once(workers[0], "exit")
    await advanceClock(hub.container, 31)
  }
  await allFinished()
  expect(await hub.queue.retrieveJob(killer.id)).toMatchObject({
    status: "dead",
    attempts: 3,
    error: { cause: "the worker died while the job was running" },
  })
  expect(readJournal().filter(({ id }) => id === killer.id)).toHaveLength(3)
  expect(await count("queue_hub_job where status = 'completed'")).toBe(5)
}, 300_000)
