import { randomInt, randomUUID } from "node:crypto"
import { rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { freePort } from "../../scripts/free-port"
import { startProxy } from "../../scripts/proxy"
import { spawnStore } from "../../scripts/store"
import { startStore } from "../support/store"
import { PRODUCTS } from "./catalogue"
import { seedCatalogue } from "./seed"
import type { ErpSite } from "./site"

export type Stage = Awaited<ReturnType<typeof openStage>>

// For the stock cases. The ERP learns of each only when its case says so.
const SPARE_PRODUCTS = ["LAMP", "GONE"].map((sku) => ({ sku, price: 10, stock: 100 }))
export const PATIENCE_MS = 300_000
const SWEEP_INTERVAL_MS = 4000

/** A store, a worker in a process of its own, and a connection to the ERP through a proxy. */
export async function openStage(site: ErpSite, onClose: (cleanup: () => unknown) => void) {
  const muteFile = join(tmpdir(), `queue-hub-mute-${randomUUID()}`)
  onClose(() => rmSync(muteFile, { force: true }))
  const { extensions = [], env = {} } = site.store?.() ?? {}
  const store = await startStore({
    extensions: [join(__dirname, "mute-subscribers.ts"), ...extensions],
    env: { ...env, MEDUSA_WORKER_MODE: "server", MUTE_FILE: muteFile },
  })
  onClose(store.stop)
  const { admin } = store
  // The ERP may hold the orders of an earlier store.
  await store.sql("SELECT setval('order_display_id_seq', $1)", [randomInt(1000, 90_000) * 1000])
  const shop = await seedCatalogue(admin, SPARE_PRODUCTS)
  const hub = async (path: string, body?: object) => {
    const url = `/admin/queue-hub/${path}`
    return (await (body ? admin.post(url, body) : admin.get(url))).data
  }
  // Shorter waits than a shop's, and nothing else changed.
  await hub("settings", { retry_delay_seconds: 1, retry_multiplier: 1.2, lease_seconds: 10 })
  const erps = site.twin ? [site, site.twin] : [site]
  const [proxies, connections] = [[], []]
  for (const erp of erps) {
    for (const { sku } of PRODUCTS) await erp.setStock(sku, 100_000)
    const proxy = await startProxy(erp.url())
    onClose(proxy.close)
    const { connection } = await hub("connections", {
      name: erp === site ? "ERP" : "Twin",
      connector: site.connector,
      config: erp.config(proxy.url),
      // A location's stock has one owner.
      switches: { inventory: erp === site },
    })
    for (const mapping of site.mappings?.(shop) ?? []) {
      await hub(`connections/${connection.id}/mappings`, mapping)
    }
    proxies.push(proxy)
    connections.push(connection)
  }
  const queues = connections.map(({ id }) => id).join()

  const startWorker = async () =>
    spawnStore(await freePort(), { ...store.env, MEDUSA_WORKER_MODE: "worker" })
  let worker = await startWorker()
  onClose(() => worker.stop())

  let sweptAt = 0
  const sweep = async () => {
    sweptAt = Date.now()
    const sweeps = await Promise.all(
      connections.map(({ id }) => hub(`connections/${id}/sweep`, {})),
    )
    return sweeps.some(({ enqueued }) => enqueued)
  }
  const unfinished = () => hub(`jobs?queue=${queues}&status=pending,processing,failed`)

  /** Sweeps and polls more often than the schedule would, while it waits. */
  async function wait(what: string, condition: () => Promise<unknown>, reference?: string) {
    for (const deadline = Date.now() + PATIENCE_MS; !(await condition()); await sleep(1000)) {
      const failed = reference ? (await hub(`records?state=failed&q=${reference}`)).records : []
      if (failed.length) throw new Error(`Waiting for ${what}: ${JSON.stringify(failed)}`)
      if (Date.now() > deadline) {
        throw new Error(`Gave up on ${what}: ${JSON.stringify(await unfinished())}`)
      }
      if (Date.now() - sweptAt > SWEEP_INTERVAL_MS) await sweep()
    }
  }

  return {
    site,
    admin,
    shop,
    hub,
    connection: connections[0],
    queues,
    proxies,
    backOffices: erps.map(({ back_office }) => back_office),
    muteFile,
    wait,
    sweep,

    /** For the last cases, which a second ERP would only slow down. */
    async removeTwin() {
      for (const { id } of connections.splice(1))
        await admin.delete(`/admin/queue-hub/connections/${id}`)
    },

    async killWorker() {
      await worker.stop("SIGKILL")
      worker = await startWorker()
    },

    /** Until a sweep finds nothing, not even a change that a subscriber has only just recorded. */
    async settle() {
      do {
        const deadline = Date.now() + PATIENCE_MS
        let jobs
        while (({ jobs } = await unfinished()).count && Date.now() < deadline) await sleep(500)
        expect(jobs).toEqual([])
      } while ((await sweep()) || (await hub("records?state=pending&limit=1")).count)
    },
  }
}
