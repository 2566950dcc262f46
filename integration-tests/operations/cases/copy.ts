import { exec } from "node:child_process"
import { promisify } from "node:util"
import { HUB } from "../../../demo/admin-client"
import { databaseUrl, sql } from "../../support/database"
import { startStore } from "../../support/store"
import { until } from "../../support/until"
import { queueHub } from "../support/stage"

const PENDING = 40

export function describeCopy(stage) {
  test("a restored dump with 40 pending jobs sends nothing, and says why, until it is declared live", async () => {
    // The dump is of a store that has run, and has its Queue Key.
    await stage.cron()
    await stage.store.sql(
      `insert into customer (id, email, has_account) select 'cus_' || n, n || '@copy.test', true from generate_series(1, ${PENDING}) n`,
    )
    await stage.post(`/connections/${stage.connection.id}/sweep`)
    const database_url = databaseUrl(`copy_${Date.now()}`)
    await sql(databaseUrl("postgres"), `create database ${database_url.split("/").at(-1)}`)
    await promisify(exec)(`pg_dump "$FROM" | psql --quiet --set ON_ERROR_STOP=1 "$TO"`, {
      env: { ...process.env, FROM: stage.store.database_url, TO: database_url },
    })

    const env = { ...stage.store.env, DATABASE_URL: database_url, MEDUSA_WORKER_MODE: "shared" }
    const copy = await startStore({ database_url, env })
    try {
      const keyed = (method, path) => stage.keyed(method, path, stage.key, copy.url)
      await copy.admin.post(`${HUB}/process`)
      expect((await keyed("post", "process")).data.silence.cause).toBe("database")
      const [doctor, unconfirmed, report] = await Promise.all([
        queueHub(env, "doctor", "--test"),
        queueHub(env, "go-live"),
        queueHub(env, "reconcile", "hook", "--month", "2024-02"),
      ])
      expect([doctor.code, doctor.stdout]).toEqual([
        1,
        expect.stringMatching(/failed +live store.*may be a copy/),
      ])
      expect(unconfirmed.code).toBe(2)
      expect([report.code, report.stderr]).toEqual([2, expect.stringContaining("is silent")])
      await expect(copy.admin.post(`${HUB}/live`, {})).rejects.toThrow("confirm")

      const tested = await copy.admin.post(`${HUB}/connections/${stage.connection.id}/test`)
      expect(tested.data).toMatchObject({
        ok: false,
        error: { message: expect.stringContaining("a copy") },
      })

      const { status, data } = await keyed("get", "health")
      expect([status, data.reasons]).toMatchObject([503, [{ code: "silent" }]])
      const { overview } = (await copy.admin.get(`${HUB}/overview`)).data
      expect(overview).toMatchObject({ workers: 1, silence: { cause: "database" } })
      expect(overview.counts.pending).toBeGreaterThanOrEqual(PENDING)
      expect(stage.receiver.received).toEqual([])
      expect((await stage.get("/live")).silence).toBeNull()

      expect((await queueHub(env, "go-live", "--yes")).code).toBe(0)
      await until(
        () =>
          stage.sent("customer.created").filter(({ email }) => email.endsWith("@copy.test"))
            .length === PENDING,
      )
    } finally {
      await copy.stop()
    }
    await stage.cron()
  })

  test("a connection that holds remote ids cannot be pointed at another account", async () => {
    const { connection } = await stage.post("/connections", {
      name: "Tiny",
      connector: "tiny",
      config: { account: "typo" },
    })
    const update = (config, rest = {}) =>
      stage.post(`/connections/${connection.id}`, { config, ...rest })
    await update({ account: "one" })
    await stage.post("/records/sync", {
      entity: "customer",
      local_id: "cus_1",
      connection_id: connection.id,
    })
    await stage.cron()
    await update({ note: "Other fields are free" })
    await expect(update({ account: "two" })).rejects.toThrow(
      "For another account, add a new connection",
    )
    const moved = await update({ account: "one-renamed" }, { same_account: true })
    expect(moved.connection.config.account).toBe("one-renamed")
    await stage.store.admin.delete(`${HUB}/connections/${connection.id}`)
  })
}
