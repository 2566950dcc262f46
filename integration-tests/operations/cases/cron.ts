import { until } from "../../support/until"
import { tablesWith } from "../support/tables"

const ROUTES = [
  ["post", "process"],
  ["get", "health"],
  ["get", "metrics"],
]

export function describeCron(stage) {
  const statuses = (key) =>
    Promise.all(ROUTES.map(async ([method, path]) => (await stage.keyed(method, path, key)).status))

  describe("the Queue Key", () => {
    test("its routes refuse everyone until one exists, and then all but the latest", async () => {
      for (const key of [null, "undefined", "qhk_"])
        expect(await statuses(key)).toEqual([401, 401, 401])
      const old = (await stage.post("/settings/queue-key")).queue_key
      stage.key = (await stage.post("/settings/queue-key")).queue_key
      for (const key of [null, old]) expect(await statuses(key)).toEqual([401, 401, 401])
      expect(await tablesWith(stage.store.sql, stage.key.slice(4))).toEqual([])
      expect(JSON.stringify(await stage.get("/settings/queue-key"))).not.toContain("qhk_")
    })

    test("health fails until cron calls, and passes while it does", async () => {
      const before = await stage.keyed("get", "health")
      expect([before.status, before.data.reasons[0].code]).toEqual([503, "no_worker"])
      await stage.cron()
      expect((await stage.keyed("get", "health")).data).toEqual({ status: "ok", reasons: [] })
    })

    test("a cron call runs batch after batch, within its queue, type and limit", async () => {
      await stage.post("/settings", { batch_size: 2 })
      for (let n = 0; n < 4; n++) await stage.place({ email: `cron${n}@example.test` })
      expect(await stage.cron("?type=Order&queue=hook&limit=3")).toEqual({
        processed: { succeeded: 3, failed: 0, skipped: 0, finished: true },
        silence: null,
      })
      expect(stage.receiver.accepted.map(({ type }) => type)).toEqual(
        Array(3).fill("order.created"),
      )
      expect((await stage.cron("?type=odrer")).message).toMatch(/no job type "odrer".* order,/)
      await stage.cron()
      expect([stage.sent("order.created").length, stage.sent("customer.created").length]).toEqual([
        4, 4,
      ])
    })

    test("on cron alone, the sweep finds a change that no event announced, and maintenance runs", async () => {
      await stage.store.sql(
        "update customer set phone = '555', updated_at = now() where email = 'cron0@example.test'",
      )
      await stage.advance(60)
      await stage.cron()
      expect(stage.sent("customer.updated")).toMatchObject([{ phone: "555" }])
      await until(async () => (await stage.get("/maintenance")).tasks[0].last)
    })

    test("metrics are Prometheus text with nobody's data", async () => {
      await stage.place({ email: "metrics@example.test" })
      const { data, headers } = await stage.keyed("get", "metrics")
      expect(headers["content-type"]).toContain("version=0.0.4")
      expect(data).toMatch(
        new RegExp(`^queue_hub_jobs{queue="${stage.connection.id}",status="pending"} [12]$`, "m"),
      )
      expect(data).toMatch(/^queue_hub_healthy 1$/m)
      expect(data).not.toMatch(/example\.test|Hook/)
      await stage.cron()
    })
  })

  describe("alerts", () => {
    test.each([
      ["a four-hour outage", 503],
      ["a revoked key", 401],
    ])("%s puts one alert and one recovery in the feed", async (_, status) => {
      const before = (await stage.feed()).length
      const news = async () => (await stage.feed()).slice(before)
      stage.receiver.reply = status
      await stage.place()
      for (const minutes of [0, 14, 2, 104, 120]) {
        await stage.advance(minutes * 60)
        await stage.cron()
      }
      const { status: code, data } = await stage.keyed("get", "health")
      expect([code, data.reasons[0].code]).toEqual([503, "held"])

      stage.receiver.reply = 200
      for (let step = 0; step < 3; step++) {
        await stage.advance(60)
        await stage.cron()
      }
      await until(async () => (await news()).length > 1)
      expect(await news()).toEqual([
        'Queue Hub: "Hook" is on hold',
        'Queue Hub: "Hook" is working again',
      ])
      expect(stage.sent("order.created")).toHaveLength(1)
    })

    test("a server tells that nothing runs, with no worker, cron or scheduled job to help it", async () => {
      await stage.place()
      for (const minutes of [20, 2]) {
        await stage.advance(minutes * 60)
        await until(
          async () =>
            (
              await stage.store.sql(
                "select from queue_hub_alert where seen_at > queue_hub_now() - interval '1 min'",
              )
            ).length,
        )
      }
      await until(async () => (await stage.feed()).at(-1) === "Queue Hub: No worker is running")
      await stage.cron()
    })

    test("a test tells the truth when no email provider is set up", async () => {
      await stage.post("/settings", { alert_emails: "ops@example.test" })
      expect((await stage.post("/alerts/send-test")).deliveries).toEqual([
        { channel: "feed", to: "", error: null },
        { channel: "email", to: "ops@example.test", error: expect.stringContaining("no provider") },
      ])
      expect(await stage.feed()).toContain("Queue Hub: A test")
      await stage.post("/settings", { alert_emails: [] })
    })
  })
}
