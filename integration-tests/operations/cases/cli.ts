import { databaseUrl } from "../../support/database"
import { queueHub } from "../support/stage"
import { tablesWith } from "../support/tables"

export function describeCli(stage) {
  const { cli } = stage
  const jobs = async (status) => (await stage.get("/jobs", { status })).jobs

  describe("the command line", () => {
    // A store with no worker is healthy only once cron has called.
    beforeAll(() => stage.cron())

    test("pause and resume, which status shows", async () => {
      expect((await cli("pause", "--queue", "hook")).stdout).toContain('"Hook" is paused')
      const table = await cli("status")
      expect([table.code, table.stdout]).toEqual([0, expect.stringMatching(/Hook +│ paused/)])
      expect(table.stdout).toContain("Health: ok. 0 workers alive.")
      await cli("resume", "--queue", stage.connection.id)
      expect((await stage.get("/queues")).queues.some(({ paused }) => paused)).toBe(false)
    })

    test("process keeps to its type and limit and exits with 1 if a job fails; failed and stats show it", async () => {
      for (const name of ["cli1", "cli2", "cli3"])
        await stage.place({ email: `${name}@example.test` })
      stage.receiver.reply = { status: 422, body: "No \u001b[2J\u009b2J\u202eway" }
      const { code, json } = await cli("process", "--type", "order", "--limit", "2", "--json")
      expect([code, json.processed]).toEqual([1, { succeeded: 0, failed: 2, skipped: 0 }])
      expect(stage.receiver.received.map(({ type }) => type)).toEqual([
        "order.created",
        "order.created",
      ])

      const [failed, asJson, stats] = await Promise.all([
        cli("failed"),
        cli("failed", "--json"),
        cli("stats", "--json"),
      ])
      expect(failed.stdout).toMatch(
        /dead +│ Hook +│ Send order #\d+.*No.*way[^]*2 failed or dead jobs/,
      )
      expect(asJson.json.jobs[0].error.message).toContain("\u202eway")
      expect(failed.stdout + asJson.stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u)
      expect(stats.json.queues.find(({ label }) => label === "Hook").failed).toBeGreaterThan(1)
    })

    test("retry names the ids that it left, and with none takes all failed and dead jobs", async () => {
      const [{ id }] = await jobs("dead")
      const some = await cli("retry", `#${id},999999`)
      expect([some.code, some.stdout]).toEqual([
        1,
        "1 job will be retried.\nThere is no job 999999.\n",
      ])
      expect(await cli("retry", "--json")).toMatchObject({ code: 0, json: { count: 1 } })
      expect(await jobs("dead")).toEqual([])
      await stage.cron()
    })

    test("sweep, erase and maintain", async () => {
      await stage.store.sql(
        "update customer set phone = '556', updated_at = now() where email = 'cli1@example.test'",
      )
      const [swept, erased, maintained] = await Promise.all([
        cli("sweep", "--json"),
        cli("erase", "CLI2@example.test", "--yes"),
        cli("maintain", "--json"),
      ])
      expect([swept.code, swept.json.enqueued > 0]).toEqual([0, true])
      expect(erased.stdout).toMatch(/Erased from 1 customer, 1 order[^]*Hook +│ order/)
      expect(await tablesWith(stage.store.sql, "cli2@")).toEqual([])
      expect(maintained.json.tasks.find(({ name }) => name === "vacuum").last).toMatchObject({
        error: null,
      })
    })

    test("clear takes unfinished jobs only once that is confirmed, and hides no unsynced order", async () => {
      const { id } = await stage.place()
      const count = (await stage.get("/jobs", { status: "completed" })).count
      expect((await cli("clear", "--status", "Completed", "--json")).json).toEqual({ count })
      expect(await cli("clear", "--status", "dead,pending")).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/all dead and pending jobs.*--yes/),
      })
      expect((await cli("clear", "--all")).code).toBe(2)
      expect(await jobs("pending")).not.toEqual([])
      await cli("clear", "--all", "--yes")
      expect(await jobs()).toEqual([])
      expect((await stage.record("order", id)).state).toBe("failed")
    })

    test("doctor passes a sound store, and with --test finds a remote that is down", async () => {
      stage.receiver.reply = 503
      const [plain, tested] = await Promise.all([cli("doctor", "--json"), cli("doctor", "--test")])
      expect([plain.code, plain.json.checks.map(({ name }) => name)]).toEqual([
        0,
        ["migrations", "live store", "workers", "email", "encryption key", 'connection "Hook"'],
      ])
      expect([tested.code, tested.stdout]).toEqual([
        1,
        expect.stringMatching(/failed +remote of "Hook".*503/),
      ])
    })

    test("mistakes are named, and exit with 2", async () => {
      const unmigrated = { ...stage.store.env, DATABASE_URL: databaseUrl("postgres") }
      const results = await Promise.all([
        cli("retry", ""),
        cli("process", "--limit", "0"),
        cli("clear"),
        cli("failed", "--queue", "nope"),
        queueHub(unmigrated, "doctor"),
      ])
      expect(results.map(({ code, stdout, stderr }) => [code, stderr + stdout])).toEqual([
        [2, expect.stringContaining("Expected a job's id")],
        [2, expect.stringContaining("above 0")],
        [2, expect.stringContaining("--status <status> or --all")],
        [2, expect.stringMatching(/no queue "nope"\. There are: .*Hook/)],
        [1, expect.stringMatching(/failed +migrations.*db:migrate/)],
      ])
    })
  })
}
