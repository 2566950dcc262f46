import { existsSync } from "node:fs"
import { join } from "node:path"
import { HUB } from "../../demo/admin-client"
import { capturePayment, placeOrder } from "../../demo/checkout"
import { startReceiver } from "../../demo/receiver"
import { seedShop } from "../../demo/shop"
import { WooCommerceShop } from "../../demo/shops/woocommerce"
import { version } from "../../package.json"
import { day } from "../bulk/support"
import { openAccount } from "../netsuite/site"
import { startStore } from "../support/store"
import { until } from "../support/until"
import { merchant } from "../sync/support/merchant"
import { openStill, OPTIONS, readAnswers, SAMPLES } from "./answers"
import { writeSample } from "./dump"

const STATUSES = ["completed", "dead", "failed", "pending", "processing", "skipped"]
const REPLIES = {
  "refused@example.test": 400,
  "failed@example.test": 500,
  "hung@example.test": "hang",
}

const closing = []
afterAll(() => Promise.all(closing.map((close) => close())))

/** Runs a shop until it has stored some of everything, and kills it amid a delivery. */
async function trade(store, receiver) {
  const post = async (path, body = {}) => (await store.admin.post(HUB + path, body)).data
  const connect = async (name, connector, config, rest = {}) =>
    (await post("/connections", { name, connector, config, ...rest })).connection
  const job = (order, { queue }, status) =>
    until(async () => {
      const params = { relation_id: order.id, type: "sync.order", queue, status }
      return (await store.admin.get(`${HUB}/jobs`, { params })).data.jobs[0]
    })
  const idle = () =>
    until(async () => {
      const busy =
        "select from queue_hub_job where status in ('pending', 'processing') and run_at <= now()"
      return !(await store.sql(busy)).length
    })

  const shop = await seedShop(store.admin, {
    products: ["SHIRT", "MUG", "BOOK"].map((sku) => ({ sku, price: 19.99 })),
  })
  const [netsuite, woo] = [await openAccount(), await new WooCommerceShop().listen()]
  closing.push(
    () => netsuite.close(),
    () => woo.close(),
  )
  await post("/settings", {
    time_zone: "Europe/Berlin",
    max_attempts: 7,
    priorities: { "sync.refund": 3 },
  })
  const switches = { inventory: false }
  const hook = await connect(
    "Hook",
    "webhook",
    { url: receiver.url, secret: receiver.secret },
    { switches },
  )
  const erp = await connect("NetSuite", "netsuite", netsuite.config, { switches })
  const source = await connect("Old shop", "woocommerce", woo.config)

  woo.place({
    email: "zoë@example.test",
    items: [{ sku: "MUG", price: 9.5, quantity: 2 }],
    status: "completed",
  })
  await post(`/connections/${source.id}/mappings`, {
    kind: "payment_method",
    key: "card",
    remote_id: "pp_system_default",
  })
  await post(`/connections/${source.id}/import/start`)

  const refunded = await placeOrder(store.admin, shop, { items: { SHIRT: 3 } })
  await capturePayment(store.admin, refunded.id)
  await merchant(store.admin, shop).refund(refunded.id, 10)
  await job(await placeOrder(store.admin, shop, { items: { BOOK: 1 } }), erp, "dead")
  await idle()
  await post(`/connections/${erp.id}/reconciliation`, { from: day(-1), to: day(1) })
  await idle()
  // Their simulators will be gone when the sample is opened.
  for (const { queue } of [erp, source])
    await post(`/queues/${queue}`, { paused: true, concurrency: 2 })

  receiver.reply = ({ type, data }) => (type === "order.created" && REPLIES[data.email]) || 200
  const place = (email) => placeOrder(store.admin, shop, { email })
  const refused = await job(await place("refused@example.test"), hook, "dead")
  await post("/jobs/actions", { action: "skip", ids: [refused.id], reason: "Entered by hand" })
  await post("/jobs/actions", {
    action: "archive",
    ids: [(await job(refunded, hook, "completed")).id],
  })
  await job(await place("failed@example.test"), hook, "failed")
  await place("hung@example.test")
  await until(() =>
    receiver.received.some(
      ({ type, data }) => type === "order.created" && data.email === "hung@example.test",
    ),
  )
  const { queue_key } = await post("/settings/queue-key")
  await store.kill()
  return queue_key
}

test(`makes the stored sample of ${version}`, async () => {
  const file = join(SAMPLES, version)
  if (existsSync(`${file}.sql.gz`))
    throw new Error(`${version} has a sample, which must not change`)
  const receiver = await startReceiver()
  const running = await startStore({ options: OPTIONS })
  closing.push(receiver.close, running.kill)
  const queue_key = await trade(running, receiver)

  const store = await openStill(running.database_url)
  closing.push(store.stop)
  const statuses = await store.sql("select distinct status from queue_hub_job order by 1")
  expect(statuses.map(({ status }) => status)).toEqual(STATUSES)
  const undelivered = receiver.received
    .filter(
      ({ type, data }) => type === "order.created" && [500, "hang"].includes(REPLIES[data.email]),
    )
    .map(({ id, body }) => ({ id, body }))
  const answers = await readAnswers(store)
  const facts = { queue_key, webhook_secret: receiver.secret, undelivered, answers }
  writeSample(file, store.database_url, facts)
}, 300_000)
