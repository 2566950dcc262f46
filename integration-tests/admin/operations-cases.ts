import { openAdmin } from "../../scripts/browser"
import { clockSource } from "../../src/modules/queue/sql/shared"
import { ADMIN_PASSWORD } from "../support/admin"
import { button, expectAccessible, expectShown, region, row } from "../support/browser"
import { until } from "../support/until"
import { ensureDepot, type Hub } from "./hub"

export function operationsCases(hub: Hub) {
  const dialog = () => hub.page.getByRole("alertdialog")

  beforeAll(async () => {
    const { admin } = hub.store
    await ensureDepot(hub)
    const alert_emails = ["a@example.test", "b@example.test", "c@example.test"]
    await admin.post("/admin/queue-hub/settings", { alert_emails })
    const email = "forgotten@example.test"
    await admin.post("/admin/customers", { email })
    await until(() => hub.receiver.accepted.some(({ data }) => data.email === email))
  })

  test("the Queue Key is shown once, and regenerating it asks first and revokes it", async () => {
    const { page, store } = hub
    const section = region(page, "Queue Key")
    const shown = () => section.getByText(/^qhk_\w+$/)
    const opens = async (key: string) => {
      const headers = { authorization: `Bearer ${key}` }
      return (await fetch(`${store.url}/queue-hub/metrics`, { headers })).ok
    }
    await page.goto("queue-hub/settings")
    await button(section, "Generate").click()
    const first = await shown().innerText()
    await expectShown(section.getByText(`Bearer ${first}" ${store.url}/queue-hub/process`))
    expect(await opens(first)).toBe(true)
    await expectAccessible(page)

    await page.reload()
    await button(section, "Regenerate").click()
    expect(await page.content()).not.toContain(first)
    await button(dialog(), "Regenerate").click()
    expect([await opens(await shown().innerText()), await opens(first)]).toEqual([true, false])
  })

  test("maintenance runs on request, and a test alert says whom it did not reach", async () => {
    const { page } = hub
    await button(region(page, "Maintenance"), "Run now").click()
    await expectShown(region(page, "Maintenance").getByText(/^\d+ tables, /))
    await expectShown(region(page, "Alerts").getByText("No email can be sent"))
    await button(page, "Send a test").click()
    await expectShown(page.getByText("The test did not reach a@example.test, b@example.test"))
  })

  test("an erasure lists what the remotes still hold", async () => {
    const { page } = hub
    await button(page, "Erase…").click()
    await dialog().getByLabel("Email").fill(" Forgotten@example.test ")
    await button(dialog(), "Erase").click()
    await expectShown(region(page, "Erasure").getByText("Depot, Customer: cus_"))
    await page.reload()
    await button(region(page, "Erasure"), "Show").first().click()
    await expectShown(region(page, "Erasure").getByText("Depot: Ask whoever runs this receiver"))
    const download = page.waitForEvent("download")
    await button(region(page, "Erasure"), "Export CSV").click()
    expect((await download).suggestedFilename()).toMatch(/^erasure-.*\.csv$/)
    await expectAccessible(page)
  })

  test("a copy says why it is silent, and sends once it is declared live", async () => {
    const { page, store, receiver } = hub
    const arrived = () => receiver.accepted.some(({ data }) => data.email === "copy@example.test")
    await store.sql(
      `update queue_hub_fact set value = value || '{"database": "shop"}' where name = 'home'`,
    )
    await page.goto("queue-hub")
    await expectShown(page.getByRole("alert").getByText("The live store's database is “shop”"))
    await expectShown(row(page, "Depot", "Silent"))
    await expectAccessible(page)
    await store.admin.post("/admin/customers", { email: "copy@example.test" })
    await expectShown(row(page, "Waits until the store is declared live"))
    expect(arrived()).toBe(false)

    const warning = '"Books" did not give its order numbers'
    await page.route("**/admin/queue-hub/live", async (route) => {
      if (route.request().method() !== "POST") return route.fallback()
      const response = await route.fetch()
      await route.fulfill({ response, json: { ...(await response.json()), warnings: [warning] } })
    })
    await button(page, "This is the live store").click()
    await button(dialog(), "Go live").click()
    const toast = page.getByRole("listitem").filter({ hasText: warning })
    await button(toast, "Dismiss").click()
    await toast.waitFor({ state: "detached" })
    await page.unroute("**/admin/queue-hub/live")
    await page.getByText("This store may be a copy").waitFor({ state: "detached" })
    await until(arrived)

    const checks = page.getByRole("status").filter({ hasText: "Did the store lose anything" })
    await expectShown(checks.getByText("cannot be asked what it has").first())
    await expectShown(checks.getByText("repeat each erasure"))
    await expectAccessible(page)
    await button(checks, "Dismiss").click()
    await checks.waitFor({ state: "detached" })
  })

  test("with no worker the overview says so, and Process now does the work", async () => {
    const { store, receiver } = hub
    const browser = hub.page.context().browser()
    await hub.page.close()
    await store.restart({ MEDUSA_WORKER_MODE: "server" })
    await store.admin.post("/admin/customers", { email: "unattended@example.test" })
    const waiting = "select from queue_hub_job where type = 'sync.customer' and status = 'pending'"
    await until(async () => (await store.sql(waiting)).length)
    await store.sql(clockSource(180))

    const page = await openAdmin(browser, store.url, ADMIN_PASSWORD)
    await page.goto("queue-hub")
    await expectShown(page.getByText(/^No worker has taken a job since/))
    await expectShown(row(region(page, "Queues"), "Depot", "No worker"))
    await button(page, "Process now").first().click()
    await until(() =>
      receiver.accepted.some(({ data }) => data.email === "unattended@example.test"),
    )
  })
}
