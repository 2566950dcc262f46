import { addressOf } from "../../src/modules/queue/operations/address"
import { silenceOf, siteOf } from "../../src/modules/queue/operations/home"
import { registerProbe } from "../../src"
import { queueFixture } from "../queue/support/harness"
import { until } from "../support/until"

const hub = queueFixture()

afterEach(() => delete process.env.QUEUE_HUB_SILENT)

const move = (changes) =>
  hub.sql("update queue_hub_fact set value = value || $1 where name = 'home'", [changes])

test("on another cluster nothing runs and nothing is probed, until a person says it is live", async () => {
  const [started, check] = [hub.type("app.send"), jest.fn()]
  registerProbe({ queue: "held", check })
  await hub.drain()
  await move({ cluster: "1" })
  await hub.queue.updateQueue("held", {})
  await hub.sql(
    `update queue_hub_queue set hold = '{"kind":"network"}', held_since = now(), probe_at = now()`,
  )
  await hub.queue.updateSettings({ use_queue: false })
  await hub.queue.startWorker()
  const id = await hub.enqueue("app.send")
  await hub.drain({ trigger: "cron" })
  expect([started, check.mock.calls]).toEqual([[], []])
  expect((await hub.job(id)).waiting).toEqual({ reason: "silent" })
  expect((await hub.queue.getOverview()).health.reasons[0]).toMatchObject({
    code: "silent",
    silence: { cause: "cluster", live: "1" },
  })

  await hub.another().queue.operations.declareLive("tester")
  await until(() => started.length && check.mock.calls.length)
})

test("QUEUE_HUB_SILENT silences an identical copy, and no declaration overrides it", async () => {
  const started = hub.type("app.send")
  await hub.enqueue("app.send")
  process.env.QUEUE_HUB_SILENT = "1"
  await hub.drain()
  await expect(hub.queue.operations.declareLive("tester")).rejects.toThrow("QUEUE_HUB_SILENT")
  expect(started).toEqual([])
  process.env.QUEUE_HUB_SILENT = "0"
  await hub.drain()
  expect(started).toHaveLength(1)
})

test("a host that hides the cluster's identifier silences nothing", async () => {
  await hub.drain()
  const role = `plain_${Date.now()}`
  await hub.sql(`revoke execute on function pg_control_system from public; create role ${role}`)
  const client = await hub.connect()
  await client.query(`set role ${role}`)
  expect((await client.query("select queue_hub_cluster() as id")).rows).toEqual([{ id: null }])
  const home = { cluster: "1", database: "shop" }
  expect(silenceOf(siteOf({ projectConfig: {} }), { ...home, cluster: null, home })).toBeNull()
})

test.each([
  ["postgres://a:b@LocalHost/shop", "localhost:5432"],
  ["postgres://127.0.0.1:5432/shop", "localhost:5432"],
  ["postgres://[::1]:6432/shop", "localhost:6432"],
  ["postgres:///shop?host=/var/run/postgresql", "localhost:5432"],
  ["postgres:///shop?host=/cloudsql/shop:eu:live", "/cloudsql/shop:eu:live:5432"],
  ["postgres://DB.Example.test./shop?sslmode=disable", "db.example.test:5432"],
])("the address of %s is %s", (connectionString, address) => {
  expect(addressOf({ connectionString })).toBe(address)
})

const LIVE = "https://shop.example.test"
const OTHER = "https://staging.example.test"

test.each([
  ["the same URL, spelled otherwise", "server", " HTTPS://Shop.example.test:443/ ", {}, false],
  ["a process with no URL", "shared", "/", {}, false],
  ["the first worker, with a URL of its own", "worker", "http://localhost:9000", {}, false],
  [
    "a worker that now has the server's URL",
    "worker",
    LIVE,
    { worker_url: "http://localhost:9000" },
    false,
  ],
  ["another URL", "shared", OTHER, {}, true],
  ["a worker with another URL than the live workers", "worker", OTHER, { worker_url: LIVE }, true],
])("%s", (_, workerMode, backendUrl, known, silent) => {
  const here = { cluster: "1", database: "shop" }
  const site = siteOf({ projectConfig: { workerMode }, admin: { backendUrl } })
  expect(silenceOf(site, { ...here, home: { ...here, url: LIVE, ...known } }) !== null).toBe(silent)
})
