import { join } from "node:path"
import { HUB } from "../../demo/admin-client"
import { startStore } from "../support/store"

export const SAMPLES = join(__dirname, "samples")
export const OPTIONS = { encryption_key: "the stored sample's key" }

/** These depend on when, and in which database, they are read. */
const PASSING = new Set(["waiting", "oldest_due_at", "defaults"])

/** With no worker, so that nothing moves while it is read. */
export const openStill = (database_url: string) =>
  startStore({ database_url, options: OPTIONS, env: { MEDUSA_WORKER_MODE: "server" } })

/** All that the admin API tells of what is stored, by path. */
export async function readAnswers(store) {
  const answers = {}
  async function read(path: string) {
    const { data } = await store.admin.get(HUB + path)
    answers[path] = JSON.parse(
      JSON.stringify(data, (key, value) => (PASSING.has(key) ? undefined : value)),
    )
    return data
  }

  for (const path of ["/settings", "/queues", "/tasks", "/problems"]) await read(path)
  for (const path of ["/records?limit=100", "/runs?limit=100"]) await read(path)
  for (const archived of [false, true]) {
    const { jobs } = await read(`/jobs?limit=100&archived=${archived}`)
    for (const { id } of jobs) await read(`/jobs/${id}`)
  }
  for (const { id, imports } of (await read("/connections")).connections) {
    await read(`/connections/${id}/mappings`)
    await read(`/connections/${id}/${imports ? "import" : "reconciliation"}`)
  }
  return answers
}
