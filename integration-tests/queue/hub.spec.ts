import { JobError, registerJobHooks } from "../../src"
import { BUCKET } from "../../src/modules/queue/sql/record"
import { manual, throws, queueFixture } from "./support/harness"

const hub = queueFixture()
const found = async (filter) => (await hub.queue.searchJobs(filter)).jobs.map(({ id }) => id)

/** One job in each status but processing. */
async function oneOfEach() {
  hub.type("app.job")
  hub.type("app.flaky", throws(new Error("Connection reset by peer")))
  hub.type("app.bad", throws(new JobError("validation", 'unknown SKU "GONE-1"')))
  const jobs = {
    completed: await hub.enqueue("app.job", {
      reference: "1042",
      item_type: "order",
      relation_id: "order_1",
    }),
    failed: await hub.enqueue("app.flaky"),
    dead: await hub.enqueue("app.bad", { key: "k", item_type: "customer" }),
  }
  await hub.drain()
  const [pending, skipped] = await hub.enqueueMany(2, () => ({ type: "app.job" }))
  await hub.act("skip", [skipped], { reason: "by hand" })
  return { ...jobs, pending, skipped }
}

describe("actions", () => {
  it.each([
    ["process", 3],
    ["retry", 2],
    ["skip", 3],
    ["delete", 5],
    ["archive", 5],
    ["priority", 3],
  ])("%s on everything applies to %d jobs, as its dry run says", async (action, count) => {
    await oneOfEach()
    expect(await hub.act(action, {}, { priority: 1, dry_run: true })).toBe(count)
    expect(await hub.act(action, {}, { priority: 1 })).toBe(count)
  })

  it("never touch a running job, so it cannot run twice at once", async () => {
    const { handler, run, runs } = manual()
    hub.type("app.job", handler)
    const id = await hub.enqueue("app.job")
    const drained = hub.drain()
    await run(0)
    for (const action of ["process", "retry", "skip", "delete", "archive"]) {
      expect(await hub.act(action, [id])).toBe(0)
    }
    await hub.another().queue.drain({ trigger: "manual", ids: [id] })
    runs[0].resolve()
    await drained
    expect(runs).toHaveLength(1)
  })

  it("process a job in backoff with its attempts kept, and retry resets them", async () => {
    const { failed } = await oneOfEach()
    await hub.act("process", [failed])
    await hub.drain()
    expect((await hub.job(failed)).attempts).toBe(2)
    await hub.act("retry", [failed])
    expect(await hub.job(failed)).toMatchObject({
      status: "pending",
      attempts: 0,
      waiting: { reason: "worker" },
    })
  })

  it("record who did what, and tell the hooks", async () => {
    const { dead, skipped } = await oneOfEach()
    const acted = jest.fn()
    registerJobHooks({ types: ["app.bad"], acted })
    expect(await hub.job(skipped)).toMatchObject({
      skipped: { actor: "tester", reason: "by hand" },
      actions: [{ action: "skip", actor: "tester", reason: "by hand" }],
    })
    await hub.act("delete", [dead, skipped], { actor: "ops" })
    expect(acted.mock.calls).toMatchObject([
      [{ action: "delete", actor: "ops", jobs: [{ id: dead, status: "dead" }] }],
    ])
    expect(await hub.sql("select action, actor, count from queue_hub_action")).toEqual([
      { action: "delete", actor: "ops", count: 2 },
    ])
    expect(await hub.sql("select from queue_hub_attempt where job_id = $1", [dead])).toEqual([])
  })

  it("keep an archived job searchable and retryable, unless its key has a newer job", async () => {
    const { dead } = await oneOfEach()
    await hub.act("archive", [dead])
    expect(await found({ q: "gone" })).toEqual([])
    expect(await found({ q: "gone", archived: true })).toEqual([dead])
    const newer = await hub.enqueue("app.bad", { key: "k" })
    expect(await hub.act("retry", [dead])).toBe(0)
    await hub.act("delete", [newer])
    expect(await hub.act("retry", { archived: true })).toBe(1)
    hub.type("app.bad")
    await hub.drain()
    expect(await hub.job(dead)).toMatchObject({
      status: "completed",
      archived_at: null,
      attempt_history: [{ number: 2 }, { number: 1 }],
    })
  })

  it("spare a job that stopped matching the filter's status meanwhile", async () => {
    hub.type("app.bad", throws(new JobError("validation", "no")))
    const ids = await hub.enqueueMany(1001, () => ({ type: "app.bad" }))
    await hub.queue.updateSettings({ concurrency: 500 })
    await hub.drain()
    registerJobHooks({
      acted: ({ action }) => action === "delete" && hub.act("retry", [ids[1000]]),
    })
    expect(await hub.act("delete", { status: ["dead"] })).toBe(1000)
    expect(await found({})).toEqual([ids[1000]])
  })

  it("remove a queue with its unfinished jobs, and keep its name in history", async () => {
    const { completed, skipped } = await oneOfEach()
    await hub.queue.updateQueue("app", { label: "My app" })
    await hub.queue.deleteQueue("app")
    expect(await hub.queue.listQueues()).toEqual([])
    expect(await found({})).toEqual([skipped, completed])
    expect((await hub.job(completed)).queue_label).toBe("My app")
  })
})

describe("searching", () => {
  it("finds by number, relation id, job id and the words of an error", async () => {
    const { completed, dead, failed } = await oneOfEach()
    for (const q of ["1042", "#1042", " 1042 ", "# 1042", "order_1", `Job ${completed}`]) {
      expect(await found({ q })).toEqual([completed])
    }
    expect(await found({ q: "SO17", q_relation_ids: ["order_1"] })).toEqual([completed])
    for (const q of ["gone-1", 'unknown SKU "GONE', "unkn"])
      expect(await found({ q })).toEqual([dead])
    expect(await found({ q: "RESET conn" })).toEqual([failed])
    for (const q of ["104", "%", "'); drop table x; --", "a & !b:*", "#"])
      expect(await found({ q })).toEqual([])
  })

  it("filters and pages", async () => {
    const { completed, dead, failed, pending, skipped } = await oneOfEach()
    expect(await found({ status: ["dead", "failed"] })).toEqual([dead, failed])
    expect(await found({ item_type: ["order"] })).toEqual([completed])
    expect(await found({ cause: 'unknown SKU "GONE-1"' })).toEqual([dead])
    expect(await found({ created_at: { $gte: (await hub.job(pending)).created_at } })).toEqual([
      skipped,
      pending,
    ])
    expect(await hub.queue.searchJobs({}, { limit: 1, offset: 1 })).toMatchObject({
      count: 5,
      jobs: [{ id: pending }],
    })
    expect(await hub.queue.listItemTypes()).toEqual(["customer", "order"])
    await expect(hub.job("nope")).rejects.toMatchObject({ type: "not_found" })
  })
})

describe("runs and roll-ups", () => {
  it("keep a manual run's counts and errors, and lead to its jobs", async () => {
    const { completed, failed, dead } = await oneOfEach()
    const { runs } = await hub.queue.listRuns()
    expect(runs).toMatchObject([
      { queue: "app", trigger: "manual", succeeded: 1, failed: 2, skipped: 0 },
    ])
    expect(runs[0].errors.sort()).toEqual(["Connection reset by peer", 'unknown SKU "GONE-1"'])
    expect(await found({ run_id: runs[0].id })).toEqual([dead, failed, completed])
  })

  it("group continuous work by the quarter of an hour, across processes", async () => {
    hub.type("app.job")
    await hub.advance(900 - ((Date.now() / 1000) % 900) + 1)
    for (const seconds of [0, 60, 60, 900]) {
      await hub.advance(seconds)
      await hub.enqueueMany(25, () => ({ type: "app.job" }))
      await hub.another().queue.drain({ trigger: "cron" })
    }
    expect((await hub.queue.listRuns()).runs).toMatchObject([{ succeeded: 25 }, { succeeded: 75 }])
  })

  it("outlive the jobs", async () => {
    // Just after midnight, so that both hours are of one day.
    await hub.advance(86_400 - ((Date.now() / 1000) % 86_400) + 1)
    await oneOfEach()
    await hub.act("delete", {})
    await hub.advance(3600)
    const { points } = await hub.queue.getPerformance("24h")
    expect(points).toHaveLength(24)
    expect(points.slice(-2)).toMatchObject([
      { succeeded: 1, failed: 2, backlog: 3, average_ms: expect.any(Number) },
      { succeeded: 0, failed: 0, backlog: 0, average_ms: null, p95_ms: null },
    ])
    expect((await hub.queue.getPerformance("90d")).points.at(-1)).toMatchObject({ succeeded: 1 })
    expect((await hub.queue.getPerformance("7d", ["other"])).points.at(-2)).toMatchObject({
      succeeded: 0,
    })
    expect((await hub.queue.getOverview()).counts).toMatchObject({
      completed_24h: 1,
      failed_24h: 2,
    })
  })

  it("give the average, and p95 within an eighth", async () => {
    await hub.sql(
      `select queue_hub_record(array(
         select (1, 'app', 'worker', 'succeeded', null, ${BUCKET}, 1, duration_ms, now())::queue_hub_tally
         from generate_series(10, 1000, 10) duration_ms))`,
    )
    const point = (await hub.queue.getPerformance("90d")).points.at(-1)
    expect(point.average_ms).toBe(505)
    expect(Math.abs(point.p95_ms - 950)).toBeLessThan(950 / 8)
  })
})

it("reports a job that is due with no worker to run it, though nothing has failed", async () => {
  hub.type("app.job")
  await hub.enqueue("app.job")
  expect((await hub.queue.getOverview()).health).toEqual({ status: "ok", reasons: [] })
  await hub.advance(15 * 60)
  expect(await hub.queue.getOverview()).toMatchObject({
    counts: { pending: 1, failed: 0 },
    health: { status: "error", reasons: [{ code: "no_worker", waiting: 1 }] },
  })
})
