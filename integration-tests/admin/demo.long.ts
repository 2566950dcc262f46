import { mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { logIn } from "../../demo/admin-client"
import { placeOrder } from "../../demo/checkout"
import { ERP_NAME } from "../../demo/erp"
import { spawnDemo, type RunningDemo } from "../../demo/spawn"
import { isRunning } from "../../demo/state"
import { launchBrowser, openAdmin } from "../../scripts/browser"
import { freePort } from "../../scripts/free-port"
import { expectAccessible, expectShown, region, row, watchErrors } from "../support/browser"
import { until } from "../support/until"

describe("the demo", () => {
  const DEMO_DIR = mkdtempSync(join(tmpdir(), "queue-hub-demo-"))
  let env, browser, order
  let demo: RunningDemo

  beforeAll(async () => {
    env = { DEMO_DIR, PORT: String(await freePort()) }
    demo = await spawnDemo(env)
    browser = await launchBrowser()
  }, 400_000)

  afterAll(async () => {
    await Promise.all([browser?.close(), demo?.interrupt()])
    rmSync(DEMO_DIR, { recursive: true })
  })

  test("shows a placed order as completed, beside an outage and two problems", async () => {
    const page = await openAdmin(browser, demo.url, demo.password)
    const errors = watchErrors(page)
    await page.goto("queue-hub")
    const admin = await logIn(demo.url, demo.password)
    const [store] = (await admin.get("/admin/stores")).data.stores
    order = await placeOrder(admin, store.metadata.sample_shop)

    await expectShown(row(page, `#${order.display_id}`, ERP_NAME, "Completed"))
    await expectShown(page.getByText(/Accounting has been unreachable since .*; \d+ jobs wait/))
    await expectAccessible(page)
    await page.getByRole("link", { name: "See the problems" }).click()
    await expectShown(region(page, /unknown SKU "TOTE"/i).getByText("3 affected"))
    await expectShown(page.getByText("We cannot deliver to a PO box"))

    // Correcting the address closes that problem with no retry.
    const { orders } = (await admin.get("/admin/orders")).data
    const { id } = orders.find(({ display_id }) => display_id === 4)
    await admin.post(`/admin/orders/${id}`, { shipping_address: { address_1: "2 Main Street" } })
    await page.getByText("We cannot deliver to a PO box").waitFor({ state: "detached" })
    expect(errors).toEqual([])
  })

  test("has the simulator's warehouse ship an order, which is then invoiced", async () => {
    const admin = await logIn(demo.url, demo.password)
    const { connections } = (await admin.get("/admin/queue-hub/connections")).data
    const erp = connections.find(({ name }) => name === "NetSuite (simulator)")
    const params = { entity: "invoice", connection_id: erp.id, state: "synced" }
    const invoice = await until(async () => {
      // Sooner than the schedule would.
      await admin.post(`/admin/queue-hub/connections/${erp.id}/sweep`, {})
      await sleep(2000)
      return (await admin.get("/admin/queue-hub/records", { params })).data.records[0]
    }, 110)
    const { data } = await admin.get(
      `/admin/orders/${invoice.order_id}?fields=*fulfillments.labels`,
    )
    expect(data.order.fulfillments[0].labels[0].tracking_number).toMatch(/^SIM\d+$/)
  })

  test("refuses a port or a folder that another demo has", async () => {
    await expect(spawnDemo(env)).rejects.toThrow("Set another PORT")
    const PORT = String(await freePort())
    await expect(spawnDemo({ ...env, PORT })).rejects.toThrow("set another DEMO_DIR")
  })

  test("leaves no process after Ctrl-C", async () => {
    // PostgreSQL leaves the demo's process group, so Ctrl-C itself does not reach it.
    const postgres = Number.parseInt(
      readFileSync(join(DEMO_DIR, "postgres/data/postmaster.pid"), "utf8"),
    )
    const running = () => [-demo.pid, postgres].filter(isRunning)
    expect(running()).toHaveLength(2)
    expect(await demo.interrupt()).toBe(0)
    await until(() => running().length === 0)
  })

  test("keeps its data and its password for the next start", async () => {
    const { password } = demo
    demo = await spawnDemo(env)
    const admin = await logIn(demo.url, password)
    const params = { entity: "order", local_id: order.id, state: "synced" }
    const { data } = await admin.get("/admin/queue-hub/records", { params })
    expect(data.records.map((record) => record.connection_name)).toContain(ERP_NAME)
    expect((await admin.get("/admin/queue-hub/connections")).data.count).toBe(3)
  })
})
