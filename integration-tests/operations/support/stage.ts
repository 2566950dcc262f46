import { execFile } from "node:child_process"
import { join } from "node:path"
import { httpClient, HUB } from "../../../demo/admin-client"
import { placeOrder } from "../../../demo/checkout"
import { startReceiver } from "../../../demo/receiver"
import { seedShop } from "../../../demo/shop"
import { ROOT } from "../../../scripts/store"
import { clockSource } from "../../../src/modules/queue/sql/shared"
import { startStore } from "../../support/store"
import { until } from "../../support/until"

/** Runs the command line as a process, with no terminal, in a store's environment. */
export function queueHub(env, ...args: string[]) {
  const options = {
    cwd: ROOT,
    env: {
      ...process.env,
      NODE_ENV: "production",
      TS_NODE_COMPILER: "@typescript/typescript6",
      ...env,
    },
  }
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      ["--require", "ts-node/register", "src/cli/bin.ts", ...args],
      options,
      (error, stdout, stderr) => {
        const json = args.includes("--json") && stdout ? JSON.parse(stdout) : undefined
        resolve({ code: error?.code ?? 0, stdout, stderr, json })
      },
    )
  })
}

/** A real store with no worker, so that only cron and the command line run its jobs. */
export function createStage() {
  let offset = 0
  const stage = {
    store: undefined,
    shop: undefined,
    receiver: undefined,
    connection: undefined,
    key: undefined,

    get: async (path, params = {}) => (await stage.store.admin.get(HUB + path, { params })).data,
    post: async (path, body = {}) => (await stage.store.admin.post(HUB + path, body)).data,
    cli: (...args) => queueHub(stage.store.env, ...args),
    sent: (type) =>
      stage.receiver.accepted.filter((one) => one.type === type).map(({ data }) => data),
    record: async (entity, local_id) =>
      (await stage.get("/records", { entity, local_id })).records[0],
    feed: async () =>
      (
        await stage.store.sql(
          "select data from notification where channel = 'feed' order by created_at",
        )
      ).map(({ data }) => data.title),

    keyed: (method, path, key = stage.key, url = stage.store.url) =>
      httpClient(url, key ? { authorization: `Bearer ${key}` } : {}).request({
        method,
        url: `/queue-hub/${path}`,
        validateStatus: null,
      }),
    async cron(query = "") {
      stage.key ??= (await stage.post("/settings/queue-key")).queue_key
      return (await stage.keyed("post", `process${query}`)).data
    },
    advance: (seconds) => stage.store.sql(clockSource((offset += seconds))),

    /** Returns once it has its job. */
    async place(options = {}) {
      const order = await placeOrder(stage.store.admin, stage.shop, options)
      await until(async () => (await stage.record("order", order.id))?.job_id)
      return order
    },
  }

  beforeAll(async () => {
    stage.receiver = await startReceiver()
    stage.store = await startStore({
      options: { encryption_key: "the first key" },
      extensions: [join(__dirname, "erp.ts")],
      env: { MEDUSA_WORKER_MODE: "server" },
    })
    stage.shop = await seedShop(stage.store.admin)
    const { url, secret } = stage.receiver
    const body = {
      name: "Hook",
      connector: "webhook",
      config: { url, secret },
      switches: { inventory: false },
    }
    stage.connection = (await stage.post("/connections", body)).connection
  })
  beforeEach(() => {
    stage.receiver.reply = 200
    stage.receiver.received.length = stage.receiver.accepted.length = 0
  })
  afterAll(() => Promise.all([stage.store?.stop(), stage.receiver?.close()]))
  return stage
}
