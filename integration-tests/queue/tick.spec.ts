import { JobWaiting } from "../../src"
import drain from "../../src/jobs/drain"
import maintenance from "../../src/jobs/maintenance"
import { answerCron } from "../../src/workflows/operations/cron"
import { queueFixture } from "./support/harness"

const hub = queueFixture()
const maintained = async () =>
  (await hub.queue.operations.listMaintenance()).some(({ last }) => last)

it("goes on past a batch that only waited, up to the limit, and does the maintenance", async () => {
  hub.type("app.waiter", () => new JobWaiting({ run_at: new Date(Date.now() + 3_600_000) }))
  hub.type("app.job")
  await hub.queue.updateSettings({ batch_size: 2 })
  await hub.enqueueMany(4, () => ({ type: "app.waiter" }))
  await hub.enqueueMany(6, () => ({ type: "app.job" }))
  const { processed } = await answerCron(hub.queue, { limit: 5 })
  expect(processed).toEqual({ succeeded: 5, failed: 0, skipped: 0, finished: true })
  expect(await maintained()).toBe(true)
})

describe("the scheduled jobs", () => {
  afterEach(() => jest.restoreAllMocks())

  it("leave a store's tests alone, and otherwise stand in for a missing worker", async () => {
    hub.type("app.job")
    const id = await hub.enqueue("app.job")
    await Promise.all([drain(hub.container), maintenance(hub.container)])
    expect([await hub.status(id), await maintained()]).toEqual(["pending", false])

    jest.replaceProperty(process, "env", { ...process.env, NODE_ENV: "production" })
    await drain(hub.container)
    expect([await hub.status(id), await maintained()]).toEqual(["completed", false])
    await maintenance(hub.container)
    expect(await maintained()).toBe(true)
  })
})
