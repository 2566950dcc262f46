import { randomBytes } from "node:crypto"
import { join } from "node:path"
import { HUB } from "../../demo/admin-client"
import { placeOrder } from "../../demo/checkout"
import { startReceiver } from "../../demo/receiver"
import { seedShop } from "../../demo/shop"
import { startTcpProxy } from "../../scripts/tcp-proxy"
import { createStoreDatabase, sql } from "../support/database"
import { queueHub } from "../operations/support/stage"
import { startStore } from "../support/store"
import { until } from "../support/until"

// One real store, behind a proxy, under a role that may write Medusa's tables but does not own them.

const TWO_MINUTES = 120
let [store, proxy, receiver, shop, connection, ownerUrl] = []

const post = async (path, body = {}) => (await store.admin.post(HUB + path, body)).data
const arrived = (type, { id }) =>
  receiver.accepted.some((message) => message.type === type && message.data.id === id)

function swallowNext(text) {
  const before = proxy.swallowed
  proxy.swallows = (sent) => proxy.swallowed === before && sent.includes(text)
  return () => until(() => proxy.swallowed > before, TWO_MINUTES)
}

beforeAll(async () => {
  ownerUrl = await createStoreDatabase()
  const role = `writer_${randomBytes(6).toString("hex")}`
  await sql(
    ownerUrl,
    `create role ${role} login password '${role}';
    grant all on all tables in schema public to ${role};
    grant all on all sequences in schema public to ${role}`,
  )
  proxy = await startTcpProxy(ownerUrl)
  const url = Object.assign(new URL(proxy.url), { username: role, password: role })
  store = await startStore({ database_url: url.href })
  receiver = await startReceiver()
  shop = await seedShop(store.admin)
  const config = { url: receiver.url, secret: receiver.secret }
  const body = { name: "Hook", connector: "webhook", config, switches: { inventory: false } }
  connection = (await post("/connections", body)).connection
}, 300_000)
afterAll(async () => {
  await store?.kill()
  proxy?.close()
  await receiver?.close()
})

it("sweeps without the indexes, and doctor prints what their owner must run", async () => {
  expect(await post(`/connections/${connection.id}/sweep`)).toEqual({ enqueued: 0 })
  const statements = async () =>
    (await queueHub(store.env, "doctor")).stdout
      .split("\n")
      .filter((line) => line.startsWith("create index"))
  const printed = await statements()
  expect(printed).toHaveLength(13)
  for (const statement of printed) await sql(ownerUrl, statement)
  expect(await statements()).toEqual([])
})

it("holds up only the job whose read is swallowed, and sends that too", async () => {
  await post(`/queues/${connection.queue}`, { paused: true })
  const stuck = await placeOrder(store.admin, shop)
  await until(
    async () => (await store.sql("select from queue_hub_record where entity = 'order'")).length,
  )
  const swallowed = swallowNext("as checked_out")
  await post(`/queues/${connection.queue}`, { paused: false })
  await swallowed()

  const next = await placeOrder(store.admin, shop)
  await until(() => arrived("order.created", next))
  await until(() => arrived("order.created", stuck), TWO_MINUTES)
}, 300_000)

it("goes on checking for alerts after that check's connection is swallowed", async () => {
  await swallowNext("from queue_hub_alert order by")()
  const [{ now }] = await sql(ownerUrl, "select now()")
  const checked =
    "select from queue_hub_turn where name = 'alerts' and ran_at > $1 and error is null"
  await until(async () => (await sql(ownerUrl, checked, [now])).length, TWO_MINUTES)
  expect(proxy.swallowed).toBeGreaterThan(0)
}, 300_000)

it("leaves a statement alone that is only slow", async () => {
  const blocker = sql(ownerUrl, "begin; lock queue_hub_mapping; select pg_sleep(24); commit")
  await until(
    async () =>
      (await sql(ownerUrl, "select from pg_stat_activity where wait_event = 'PgSleep'")).length,
  )
  const { status } = await store.admin.get(`${HUB}/connections/${connection.id}/mappings`)
  expect(status).toBe(200)
  await blocker
})

it("misses no change when the sweeping process's clock is five minutes ahead", async () => {
  const order = await placeOrder(store.admin, shop)
  await until(() => arrived("order.created", order))
  await store.restart({ STORE_EXTENSIONS: join(__dirname, "support/clock-ahead.ts") })
  await post(`/connections/${connection.id}/sweep`)
  await store.sql(
    `update "order" set metadata = '{"note": "late"}', updated_at = now() where id = $1`,
    [order.id],
  )
  await post(`/connections/${connection.id}/sweep`)
  await until(() => arrived("order.updated", order))
  expect(await store.sql("select from queue_hub_cursor where at > now()")).toEqual([])
})
