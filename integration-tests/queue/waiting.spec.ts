import { JobError, JobSkipped, JobWaiting, registerJobHooks } from "../../src"
import { until } from "../support/until"
import { manual, queueFixture, throws } from "./support/harness"

const hub = queueFixture()
const NOTHING = { succeeded: 0, failed: 0, skipped: 0 }
const inAnHour = () => new Date(Date.now() + 3_600_000)

/** Registers "app.waiter": each of its jobs waits once, for what its payload says, then succeeds. */
function waiter() {
  const waited = new Set()
  return hub.type("app.waiter", ({ job, payload }) => {
    if (waited.has(job.id)) return "done"
    waited.add(job.id)
    return new JobWaiting(payload)
  })
}

/** A job that is not due for an hour, and one that has run and now waits for it. */
async function waitingPair(options = {}) {
  hub.type("app.job")
  waiter()
  const awaited = await hub.enqueue("app.job", { run_at: inAnHour() })
  const id = await hub.enqueue("app.waiter", { payload: { after: [awaited] }, ...options })
  expect(await hub.drain()).toEqual(NOTHING)
  return { awaited, id }
}

it("keeps its key and its lane, spends no attempt and is counted nowhere", async () => {
  const hooks = { after: jest.fn(), failed: jest.fn() }
  registerJobHooks(hooks)
  const { awaited, id } = await waitingPair({ key: "k", lane: "L" })
  const follower = await hub.enqueue("app.job", { lane: "L" })
  expect(await hub.enqueue("app.waiter", { key: "k" })).toBe(id)
  expect(await hub.drain()).toEqual(NOTHING)
  expect(await hub.job(id)).toMatchObject({
    status: "pending",
    attempts: 0,
    error: null,
    waiting: { reason: "after", job_ids: [awaited] },
    attempt_history: [{ outcome: "waiting", run_id: null, result: { waiting_for: [awaited] } }],
  })
  expect((await hub.job(follower)).waiting).toEqual({ reason: "lane", job_ids: [id] })
  expect(await hub.sql("select from queue_hub_run union all select from queue_hub_rollup")).toEqual(
    [],
  )
  expect([...hooks.after.mock.calls, ...hooks.failed.mock.calls]).toEqual([])

  await hub.advance(3601)
  expect(await hub.drain()).toEqual({ ...NOTHING, succeeded: 3 })
  expect(await hub.job(id)).toMatchObject({ status: "completed", attempts: 1 })
  expect((await hub.queue.listRuns()).runs).toMatchObject([{ succeeded: 3 }])
})

it("keeps waiting for a dead job, and runs when that is set to done", async () => {
  hub.type("app.bad", throws(new JobError("validation", "refused")))
  waiter()
  const awaited = await hub.enqueue("app.bad")
  const id = await hub.enqueue("app.waiter", { payload: { after: [awaited] } })
  await hub.drain()
  expect(await hub.status(id)).toBe("pending")
  await hub.act("skip", [awaited])
  await hub.drain()
  expect(await hub.status(id)).toBe("completed")
})

it.each([
  ["delete", "awaited_job_deleted"],
  ["archive", "awaited_job_archived"],
])("dies after %s", async (action, code) => {
  const { awaited, id } = await waitingPair()
  await hub.act(action, [awaited])
  expect(await hub.job(id)).toMatchObject({ status: "dead", error: { code } })
})

it("dies of a skip if a merge asked for the same job with after", async () => {
  const { awaited, id } = await waitingPair({ key: "k" })
  await hub.enqueue("app.waiter", { key: "k", after: awaited })
  await hub.act("skip", [awaited])
  expect(await hub.job(id)).toMatchObject({ error: { code: "awaited_job_skipped" } })
})

it("runs at once if the jobs had ended or are gone, but dies if one was archived unfinished", async () => {
  hub.type("app.job", ({ payload }) => payload === 1 && new JobSkipped("no need"))
  waiter()
  const ids = await hub.enqueueMany(4, (n) => ({ type: "app.job", payload: n }))
  await hub.act("delete", [ids[2]])
  await hub.act("archive", [ids[3]])
  await hub.drain()
  const free = await hub.enqueue("app.waiter", { payload: { after: ids.slice(0, 3) } })
  const orphan = await hub.enqueue("app.waiter", { payload: { after: ids } })
  await hub.drain()
  expect([await hub.status(free), await hub.status(orphan)]).toEqual(["completed", "dead"])
})

it("waits for its time as well as its jobs", async () => {
  hub.type("app.job")
  waiter()
  const run_at = inAnHour().toISOString()
  const after = [await hub.enqueue("app.job")]
  const id = await hub.enqueue("app.waiter", { payload: { after, run_at } })
  await hub.drain()
  expect((await hub.job(id)).waiting).toEqual({ reason: "scheduled", until: run_at })
  await hub.advance(3601)
  await hub.drain()
  expect(await hub.status(id)).toBe("completed")
})

it("treats a merge during the run as one during the wait", async () => {
  const { handler, runs, run } = manual()
  hub.type("app.waiter", handler)
  hub.type("app.job")
  const awaited = await hub.enqueue("app.job", { run_at: inAnHour() })
  const id = await hub.enqueue("app.waiter", { key: "k", payload: "old" })
  const drained = hub.drain()
  const first = await run(0)
  await hub.enqueue("app.waiter", { key: "k", payload: "new" })
  first.resolve(new JobWaiting({ after: [awaited], run_at: inAnHour() }))
  await drained
  expect(runs).toHaveLength(1)

  await hub.act("skip", [awaited])
  void run(1).then((second) => second.resolve())
  await hub.drain()
  expect(runs.map(({ payload }) => payload)).toEqual(["old", "new"])
  expect(await hub.status(id)).toBe("completed")
})

it("fails a wait for nothing, for a bad id, for itself or for a job behind it", async () => {
  hub.type("app.job")
  const waits = [
    [() => ({}), "Expected a job in after, or a run_at"],
    [() => ({ after: ["x"] }), "Expected a job's id"],
    [() => ({ run_at: new Date(NaN) }), "run_at"],
    [() => ({ after: ["999999"] }), "never existed"],
    [(id) => ({ after: [id] }), "in a cycle"],
    [(id) => ({ after: [String(+id + 1)] }), "in a cycle"],
  ] as const
  hub.type("app.waiter", ({ job, payload }) => new JobWaiting(waits[payload][0](job.id)))
  const ids = await hub.enqueueMany(6, (n) => ({ type: "app.waiter", payload: n, lane: `${n}` }))
  await hub.enqueue("app.job", { lane: "5" })
  expect(await hub.drain()).toEqual({ ...NOTHING, failed: 6 })
  for (const [n, id] of ids.entries()) {
    expect(await hub.job(id)).toMatchObject({
      status: "dead",
      error: { code: "invalid_wait", message: expect.stringContaining(waits[n][1]) },
      attempt_history: [{ outcome: "failed" }],
    })
  }
})

it("fails one of two jobs that wait for each other from two processes", async () => {
  const { handler, run } = manual()
  hub.type("app.waiter", handler)
  const ids = await hub.enqueueMany(2, () => ({ type: "app.waiter" }))
  const drains = ids.map((id) => hub.another().queue.drain({ trigger: "cron", ids: [id] }))
  const [a, b] = await Promise.all([run(0), run(1)])
  a.resolve(new JobWaiting({ after: [b.job.id] }))
  b.resolve(new JobWaiting({ after: [a.job.id] }))
  await Promise.all(drains)
  expect((await Promise.all(ids.map(hub.status))).sort()).toEqual(["dead", "pending"])
})

it("stalls no other job while the awaited one is locked, and does not miss its end", async () => {
  hub.type("app.job")
  const started = waiter()
  const awaited = await hub.enqueue("app.job", { run_at: inAnHour() })
  const client = await hub.connect()
  await client.query("begin")
  await client.query(
    "select queue_hub_act('skip', $1, '{pending}', '{}', false, 'x', null, null)",
    [[awaited]],
  )
  const id = await hub.enqueue("app.waiter", { payload: { after: [awaited] } })
  const drained = hub.drain()
  await until(() => started.length)
  const other = await hub.enqueue("app.job")
  await until(async () => (await hub.status(other)) === "completed")
  await client.query("commit")
  await drained
  expect(await hub.status(id)).toBe("completed")
})

it("does not use up a batch", async () => {
  hub.type("app.job")
  waiter()
  await hub.enqueueMany(5, () => ({ type: "app.waiter", payload: { run_at: inAnHour() } }))
  await hub.enqueueMany(3, () => ({ type: "app.job" }))
  expect(await hub.drain({ limit: 2 })).toEqual({ ...NOTHING, succeeded: 2 })
})

it("pauses a job that keeps waiting for what is over", async () => {
  const started = hub.type("app.waiter", () => new JobWaiting({ run_at: new Date(0) }))
  const id = await hub.enqueue("app.waiter")
  await hub.drain()
  expect(started).toHaveLength(10)
  expect((await hub.job(id)).waiting.reason).toBe("scheduled")
})

it("does not end a hold, and lets the next job stand in for the probe", async () => {
  let down = true
  hub.type("app.job", () => down && throws(new JobError("network", "no route"))())
  const started = waiter()
  const hold = async () => (await hub.sql("select hold from queue_hub_queue"))[0].hold
  await hub.enqueueMany(3, () => ({ type: "app.job" }))
  await hub.drain()
  for (const recovered of [false, true]) {
    down = !recovered
    await hub.enqueue("app.waiter", { payload: { run_at: inAnHour() } })
    await hub.advance(61)
    await hub.drain()
    expect((await hold())?.kind).toBe(recovered ? undefined : "network")
  }
  expect(started).toHaveLength(2)
})
