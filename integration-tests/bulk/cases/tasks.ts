import { JobError } from "../../../src"
import { registerTaskKind, startTask } from "../../../src/flows/batches"
import { drainJobs } from "../../../src/testing/queue"
import type { Stage } from "../../sync/support/stage"

let onBatch
let batches

registerTaskKind<{ to: number }, number>({
  name: "test.count",
  label: "Count",
  title: ({ cursor }, { name }) => `Count on ${name} after ${cursor ?? 0}`,
  async step({ task }) {
    const cursor = (task.cursor ?? 0) + 1
    batches.push(cursor)
    await onBatch(cursor, task)
    const { to } = task.params
    return { cursor, counts: { sum: cursor }, progress: 1, total: to, done: cursor === to }
  },
})

export function describeTasks(stage: Stage) {
  describe("a long task", () => {
    let connection
    const start = (options = {}) =>
      startTask(stage.container, {
        connection_id: connection.id,
        kind: "test.count",
        params: { to: 4 },
        actor: "test",
        ...options,
      })
    const read = async ({ id }) => (await stage.get(`/tasks/${id}`)).task
    const runOne = () => drainJobs(stage.container, { queue: connection.id, limit: 1 })

    beforeEach(async () => {
      onBatch = () => {}
      batches = []
      ;({ connection } = await stage.connectErp())
    })

    it("chains its batches, shows its progress, and allows no second one meanwhile", async () => {
      const task = await start()
      await runOne()
      expect(await read(task)).toMatchObject({
        state: "running",
        title: "Count on Books after 1",
        progress: 1,
        total: 4,
      })
      await expect(start()).rejects.toThrow("Books has an unfinished task of this kind (Count)")

      await stage.drain()
      expect(await read(task)).toMatchObject({ state: "completed", counts: { sum: 10 } })
      expect(batches).toEqual([1, 2, 3, 4])
      expect((await stage.get("/tasks", { unfinished: true })).count).toBe(0)
      expect((await stage.refusal(`/tasks/${task.id}/cancel`, {})).status).toBe(400)
    })

    it("halts at its cursor when a batch dies or is removed, and resumes there", async () => {
      onBatch = (cursor) => {
        if (cursor === 2) throw new JobError("validation", "Page 2 is torn")
      }
      const task = await start()
      await stage.drain()
      expect(await read(task)).toMatchObject({
        state: "halted",
        cursor: 1,
        error: { message: "Page 2 is torn" },
      })

      onBatch = () => {}
      for (const action of ["skip", "archive", "delete"]) {
        await stage.post("/jobs/actions", { action, ids: [(await read(task)).job_id] })
        expect((await read(task)).state).toBe("halted")
        expect((await stage.post(`/tasks/${task.id}/resume`)).task.state).toBe("running")
      }
      await stage.drain()
      expect(await read(task)).toMatchObject({ state: "completed", counts: { sum: 10 } })
      expect(batches).toEqual([1, 2, 2, 3, 4])
    })

    it("counts a batch once if its job runs again after the cursor moved", async () => {
      const task = await start()
      await runOne()
      const again = { type: "test.count", payload: { task_id: task.id, batch: 0 } }
      await stage.container.resolve("queue_hub").enqueue([{ ...again, queue: connection.id }])
      await stage.drain()
      expect(batches).toEqual([1, 2, 3, 4])
    })

    it("starts no batch after it is cancelled, even in the middle of one", async () => {
      onBatch = (cursor, { id }) => cursor === 2 && stage.post(`/tasks/${id}/cancel`)
      const task = await start()
      await stage.drain()
      expect(batches).toEqual([1, 2])
      expect(await read(task)).toMatchObject({
        state: "cancelled",
        cancelled_by: "admin@example.test",
      })
      expect((await stage.refusal(`/tasks/${task.id}/resume`, {})).status).toBe(400)
    })

    it("keeps to the off-peak window unless a person waits for it", async () => {
      const clock = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16)
      await stage.post("/settings", { off_peak: { from: clock(3), to: clock(4) } })
      const task = await start()
      await stage.drain()
      expect(await read(task)).toMatchObject({ progress: 0, waiting: { reason: "off_peak" } })

      await stage.post(`/tasks/${task.id}/cancel`)
      const awaited = await start({ bulk: false })
      await stage.drain()
      expect((await read(awaited)).state).toBe("completed")
    })
  })
}
