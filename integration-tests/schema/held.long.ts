import { HUB } from "../../demo/admin-client"
import { placeOrder } from "../../demo/checkout"
import { startReceiver } from "../../demo/receiver"
import { seedShop } from "../../demo/shop"
import { clockSource } from "../../src/modules/queue/sql/shared"
import { queueHub } from "../operations/support/stage"
import { createStoreDatabase } from "../support/database"
import { startStore } from "../support/store"
import { until } from "../support/until"

// A process checks the schema until it has passed once, so each mismatch needs a fresh process.
jest.setTimeout(400_000)

let store, shop, receiver, connection
let offset = 0

const post = async (path, body = {}) => (await store.admin.post(HUB + path, body)).data
const sentOrders = () =>
  receiver.accepted.filter(({ type }) => type === "order.created").map(({ data }) => data.id)

/** Moves the queue's clock past the next sweep and the next probe, until the condition holds. */
const untilAfterChecks = (condition) =>
  until(async () => {
    if (await condition()) return true
    await store.sql(clockSource((offset += 1)))
    await store.sql("update queue_hub_queue set probe_at = queue_hub_now() where hold is not null")
    return false
  })

async function expectHeld(text: string, env = {}) {
  await untilAfterChecks(async () => {
    const [queue] = await store.sql("select hold from queue_hub_queue where id = $1", [
      connection.id,
    ])
    return queue?.hold?.message.endsWith(text)
  })
  const { code, stdout } = await queueHub({ ...store.env, ...env }, "doctor")
  expect(code).toBe(1)
  expect(stdout.split("\n").find((line) => /^failed +store's tables/.test(line))).toContain(text)
  expect(store.output()).toContain("The sync then goes on by itself.")
  expect(receiver.received).toEqual([])
}

async function expectSent(...orders) {
  await untilAfterChecks(() => sentOrders().length >= orders.length)
  expect(sentOrders().sort()).toEqual(orders.map(({ id }) => id).sort())
  expect((await store.admin.get(`${HUB}/problems`)).data.problems).toEqual([])
}

beforeAll(async () => {
  receiver = await startReceiver()
  store = await startStore()
  shop = await seedShop(store.admin)
  const config = { url: receiver.url, secret: receiver.secret }
  const body = { name: "Hook", connector: "webhook", config, switches: { inventory: false } }
  ;({ connection } = await post("/connections", body))
}, 400_000)
afterAll(() => Promise.all([store?.stop(), receiver?.close()]))

test("a renamed column and a changed type each hold a waiting order, until they are mended", async () => {
  await store.restart({ MEDUSA_WORKER_MODE: "server" })
  const order = await placeOrder(store.admin, shop)
  await until(
    async () =>
      (await store.sql("select from queue_hub_job where relation_id = $1", [order.id])).length,
  )
  await store.stop()
  receiver.received.length = receiver.accepted.length = 0
  await store.sql("alter table refund rename note to memo")
  await store.restart()
  await expectHeld("the column refund.note is missing")

  // The sync's statements would run with this type, and misread the time.
  await store.sql(
    "alter table capture alter created_at type timestamp; alter table refund rename memo to note",
  )
  await expectHeld(
    "capture.created_at is timestamp without time zone instead of timestamp with time zone",
  )

  await store.sql("alter table capture alter created_at type timestamptz")
  await expectSent(order)
})

test("a module on another database holds the sync, and the order placed meanwhile follows", async () => {
  const clientUrl = await createStoreDatabase()
  const moved = { resolve: "@medusajs/medusa/tax", options: { database: { clientUrl } } }
  const env = { STORE_MODULES: JSON.stringify([moved]) }
  await store.restart(env)
  receiver.received.length = receiver.accepted.length = 0
  const order = await placeOrder(store.admin, shop)
  const [there, here] = [clientUrl, store.database_url].map((url) => url.split("/").pop())
  await expectHeld(`the module "tax" uses the database "${there}" instead of "${here}"`, env)

  await store.restart()
  await expectSent(order)
})
