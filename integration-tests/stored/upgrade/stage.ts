import { join } from "node:path"
import { HUB } from "../../../demo/admin-client"
import { freePort } from "../../../scripts/free-port"
import { startStore } from "../../support/store"
import { OPTIONS } from "../answers"
import { parseErps, type PortableErp } from "./erp-data"

export const SAMPLE = join(__dirname, "e5d9efa")

/**
 * A store and its memory ERPs, for the sample's maker and its test. It has no worker, so jobs run
 * only when asked for.
 */
export async function openStage({ database_url = undefined, extensions = [], env = {} }) {
  const erpPort = await freePort()
  const erpUrl = `http://127.0.0.1:${erpPort}`
  const store = await startStore({
    database_url,
    options: OPTIONS,
    extensions: [join(__dirname, "erp-host.ts"), ...extensions],
    env: { MEDUSA_WORKER_MODE: "server", ERP_PORT: String(erpPort), ...env },
  })
  const get = async (path, params = {}) => (await store.admin.get(HUB + path, { params })).data
  const post = async (path, body = {}) => (await store.admin.post(HUB + path, body)).data

  const stage = {
    store,
    get,
    post,

    /** Copies of the ERPs, by account. */
    erps: async () => parseErps(await (await fetch(erpUrl)).text()),
    putErps: (erps) => fetch(erpUrl, { method: "PUT", body: JSON.stringify(erps) }),
    async changeErps(change: (erps: Record<string, PortableErp>) => unknown) {
      const erps = await stage.erps()
      change(erps)
      await stage.putErps(erps)
    },

    /** `filter` must leave one record, or none. */
    record: async (connection, entity, filter) =>
      (await get("/records", { connection_id: connection.id, entity, ...filter })).records[0],

    sweep: (connection) => post(`/connections/${connection.id}/sweep`),

    /** Sweeps the connections, then runs their jobs until none is due. */
    async settle(connections) {
      await Promise.all(connections.map(stage.sweep))
      for (let busy = true; busy;) {
        busy = false
        for (const { queue } of connections) {
          const { succeeded, failed, skipped, finished } = (await post(`/queues/${queue}/process`))
            .processed
          busy ||= succeeded + failed + skipped > 0 || !finished
        }
      }
    },

    /** Each record's state and remote id, by its id. */
    async ledger() {
      const all = []
      for (let count = 1; all.length < count;) {
        const page = await get("/records", { limit: 100, offset: all.length })
        all.push(...page.records)
        count = page.count
      }
      return Object.fromEntries(all.map(({ id, state, remote_id }) => [id, { state, remote_id }]))
    },

    /** What the Problems page says of each record, by its id, or of a job that has no record. */
    async problems() {
      const { problems } = await get("/problems", { limit: 100 })
      return Object.fromEntries(
        problems.flatMap(({ cause, fix, samples }) =>
          samples.map(({ record_id, job_id }) => [record_id ?? job_id, { cause, fix }]),
        ),
      )
    },
  }
  return stage
}
