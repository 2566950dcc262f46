import { join } from "node:path"
import { placeOrder } from "../../demo/checkout"
import { startReceiver } from "../../demo/receiver"
import { seedShop } from "../../demo/shop"
import { until } from "../support/until"
import { startStore } from "../support/store"

let store
let shop
let receiver
const orders = (messages) => messages.filter(({ type }) => type === "order.created")

beforeAll(async () => {
  receiver = await startReceiver()
  store = await startStore({
    extensions: [join(__dirname, "support/hanging-host.ts")],
    options: { settings: { retry_delay_seconds: 1, lease_seconds: 3 } },
  })
  shop = await seedShop(store.admin)
  const config = { url: receiver.url, secret: receiver.secret }
  await store.admin.post("/admin/queue-hub/connections", {
    name: "Hook",
    connector: "webhook",
    config,
  })
}, 300_000)

afterAll(async () => {
  await store.kill()
  await receiver.close()
})

describe("a running store", () => {
  it("syncs a new order though a scheduled job of the host never returns", async () => {
    await until(() => store.output().includes("The host's scheduled job has begun"))
    const order = await placeOrder(store.admin, shop, { items: { SHIRT: 3 } })
    await until(() => orders(receiver.accepted).length)
    expect(orders(receiver.accepted)).toMatchObject([{ data: { id: order.id, total: "70.73" } }])
  })

  it("delivers every order under one webhook-id through an outage and a SIGKILL mid-delivery", async () => {
    Object.assign(receiver, { received: [], accepted: [], reply: 503 })
    const placed = []
    for (let count = 0; count < 4; count++) placed.push((await placeOrder(store.admin, shop)).id)
    await until(() => receiver.received.some(({ type }) => type === "ping"))

    const hung = []
    receiver.reply = (message) =>
      message.type === "order.created" && hung.push(message) ? "hang" : 200
    await until(() => hung.length)
    await store.kill()
    receiver.reply = 200
    await store.restart()
    await until(() => orders(receiver.accepted).length >= placed.length)

    expect(
      orders(receiver.accepted)
        .map(({ data }) => data.id)
        .sort(),
    ).toEqual(placed.sort())
    expect(orders(receiver.accepted)).toContainEqual(
      expect.objectContaining({ id: hung[0].id, body: hung[0].body }),
    )
    expect(new Set(orders(receiver.received).map(({ id, body }) => id + body)).size).toBe(
      placed.length,
    )
    expect(receiver.forged).toBe(0)
  })
})
