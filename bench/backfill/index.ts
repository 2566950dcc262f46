import { setTimeout as sleep } from "node:timers/promises"
import { parseArgs } from "node:util"
import { HUB } from "../../demo/admin-client"
import { placeOrder } from "../../demo/checkout"
import { type Receiver, startReceiver } from "../../demo/receiver"
import type { Shop } from "../../demo/shop"
import { startTemporaryPostgres } from "../../scripts/postgres"
import type { BulkTask } from "../../src/types/tasks"
import { type Results, Rounds, type SuiteContext } from "../suite"
import { cloneOrders } from "../sync/clone"
import { type BenchStore, ORIGINALS, prepareStores } from "../sync/stores"

const SIZES = { small: 5000, large: 50_000 }
const POLL_MS = 250
const LIVE_EVERY_MS = 4000
/** In live orders. */
const WEIGH_EVERY = 4
const STALL_MS = 120_000

/** Backfills `size` orders while live ones are placed, and gives the figures by their names. */
async function trial(
  store: BenchStore,
  shop: Shop,
  receiver: Receiver,
  size: number,
): Promise<Record<string, number>> {
  const { admin } = store
  await cloneOrders(
    store.database,
    1,
    size / ORIGINALS,
    "'2024-01-01'::timestamptz + n * '1 min'::interval",
  )
  const arrivals = new Map<string, number>()
  let repeats = 0
  receiver.reply = ({ type, data }) => {
    if (type === "order.created" && arrivals.has(data.id as string)) repeats++
    else if (type === "order.created") arrivals.set(data.id as string, Date.now())
    receiver.received.length = receiver.accepted.length = 0
    return 200
  }
  const { url, secret } = receiver
  const body = { name: "Bench", connector: "webhook", config: { url, secret } }
  const path = `${HUB}/connections/${(await admin.post(`${HUB}/connections`, body)).data.connection.id}`
  // It builds the indexes.
  await admin.post(`${path}/sweep`)
  await store.control("watch")

  let peak = 0
  async function backfill(dry_run: boolean): Promise<number> {
    const began = Date.now()
    const period = { from: "2024-01-01", to: "2024-12-31", dry_run }
    let task: BulkTask = (await admin.post(`${path}/backfill`, period)).data.task
    for (let movedAt = began; task.state !== "completed"; await sleep(POLL_MS)) {
      const { progress } = task
      task = (await admin.get(`${HUB}/tasks/${task.id}`)).data.task
      peak = Math.max(peak, await store.control("rssMegabytes"))
      if (task.progress > progress) movedAt = Date.now()
      if (Date.now() - movedAt > STALL_MS) throw new Error(`It stalled: ${JSON.stringify(task)}`)
    }
    return Date.parse(task.finished_at as string) - began
  }
  const dry = await backfill(true)

  const live: string[] = []
  const sending = backfill(false)
  let heap = 0
  do {
    if (live.length % WEIGH_EVERY === 1) heap = Math.max(heap, await store.control("heapMegabytes"))
    live.push((await placeOrder(admin, shop)).id)
  } while (await Promise.race([sending.then(() => false), sleep(LIVE_EVERY_MS, true)]))
  const time = await sending
  for (
    const deadline = Date.now() + STALL_MS;
    arrivals.size < size + live.length;
    await sleep(20)
  ) {
    if (Date.now() > deadline) throw new Error(`${arrivals.size} of ${size + live.length} arrived`)
  }
  if (repeats) throw new Error(`${repeats} orders arrived twice`)

  const placedAt = await store.control("placedAt")
  return {
    backfill: size / (time / 1000),
    "backfill-time": time,
    "dry-run-time": dry,
    "peak-memory-mb": peak,
    "peak-heap-mb": heap,
    "live-delay": Math.max(...live.map((id) => (arrivals.get(id) as number) - placedAt[id])),
  }
}

/** `--small` takes a tenth of each size. The smaller size's figures end in "-small". */
export async function run({ args, log }: SuiteContext): Promise<Results> {
  const { values } = parseArgs({ args, options: { small: { type: "boolean" } } })
  const rounds = new Rounds()
  const receiver = await startReceiver()
  const postgres = await startTemporaryPostgres(["shared_buffers=512MB", "max_wal_size=4GB"])
  try {
    log("Seeding a store")
    const { using, shop } = await prepareStores(postgres)
    for (const [name, full] of Object.entries(SIZES)) {
      const size = values.small ? full / 10 : full
      log(`Backfilling ${size} orders`)
      const figures = await using(["queue-hub"], (store) => trial(store, shop, receiver, size))
      for (const [workload, value] of Object.entries(figures))
        rounds.add(name === "small" ? `${workload}-small` : workload, "queue-hub", value)
    }
  } finally {
    postgres.stop()
    await receiver.close()
  }
  return rounds.medians()
}
