import { once } from "node:events"
import { rmSync } from "node:fs"
import { createServer } from "node:http"
import { json } from "node:stream/consumers"
import { placeOrder } from "../../demo/checkout"
import { startReceiver } from "../../demo/receiver"
import { seedShop } from "../../demo/shop"
import { startStore } from "../support/store"
import { until } from "../support/until"
import { buildPluginStore } from "./support/plugin-store"

let folder, store, shop, receiver
let status = 200
const labels = []
const carrier = createServer(async (request, response) => {
  const body = await json(request)
  if (status !== 200) return response.writeHead(status).end("No such street")
  if (request.url === "/labels") labels.push(body)
  response.end('{ "tracking_number": "SF-1" }')
})

const api = (path) => `/admin/queue-hub/${path}`
const labelJob = (order, wanted) =>
  until(async () => {
    const params = { type: "shipfast.print-label", relation_id: order.id }
    const { jobs } = (await store.admin.get(api("jobs"), { params })).data
    return jobs.find(wanted)
  })

beforeAll(async () => {
  await once(carrier.listen(0, "127.0.0.1"), "listening")
  receiver = await startReceiver()
  folder = await buildPluginStore()
  store = await startStore({
    env: { STORE_DIR: folder, SHIPFAST_URL: `http://127.0.0.1:${carrier.address().port}` },
  })
  shop = await seedShop(store.admin)
}, 400_000)
afterAll(async () => {
  await store?.stop()
  await receiver.close()
  carrier.close()
  if (folder) rmSync(folder, { recursive: true })
})

it("prints a label and syncs the order, with both apps installed as built plugins", async () => {
  const config = { url: receiver.url, secret: receiver.secret }
  const { connection } = (
    await store.admin.post(api("connections"), { name: "ERP", connector: "webhook", config })
  ).data
  await store.admin.post(api(`connections/${connection.id}/test`))
  const order = await placeOrder(store.admin, shop, { address: { city: "Albany" } })

  const { id } = await labelJob(order, (job) => job.status === "completed")
  expect((await store.admin.get(api(`jobs/${id}`))).data.job).toMatchObject({
    type_label: "Print label",
    queue: "shipfast",
    attempt_history: [{ result: { tracking_number: "SF-1" }, log: [{ message: "Printed SF-1" }] }],
  })
  expect(labels).toMatchObject([{ idempotency_key: id, address: { city: "Albany" } }])
  await until(() => receiver.accepted.some(({ data }) => data.id === order.id))
})

it("links orders to their sync records, for the admin and not for an app's store route", async () => {
  const params = { fields: "id,*sync_records" }
  const [order] = (await store.admin.get("/admin/orders", { params })).data.orders
  expect(order.sync_records).toContainEqual(
    expect.objectContaining({ entity: "order", local_id: order.id }),
  )
  const headers = { "x-publishable-api-key": shop.publishable_key }
  const { data } = await store.admin.get("/store/any-order", { params, headers })
  expect(data.data).toEqual([{ id: order.id }])
})

it("tells the event bus of a dead job, which shows among the problems", async () => {
  status = 422
  const { id } = await labelJob(await placeOrder(store.admin, shop), (job) => job.status === "dead")
  await until(() => store.output().includes(`heard queue-hub.job.dead ${id}`))
  expect((await store.admin.get(api("problems"))).data.problems).toMatchObject([
    { cause: "ShipFast says: No such street", remedy: expect.stringContaining("shipping address") },
  ])
})

it("tells the event bus of a hold, which ends when the probe passes", async () => {
  status = 503
  const order = await placeOrder(store.admin, shop)
  await until(() => store.output().includes("heard queue-hub.queue.held shipfast"))
  status = 200
  expect(await labelJob(order, (job) => job.status === "completed")).toMatchObject({ attempts: 1 })
})
