import { join } from "node:path"
import { logIn } from "../demo/admin-client"
import { check, findsPlantedFaults, type Verdict } from "./check"
import { readLevels } from "./check/stock"
import { readStoreOrders } from "./check/store-orders"
import { ADMIN_PASSWORD, startCluster } from "./cluster"
import type { Contender } from "./contenders"
import type { Context } from "./context"
import { Faults } from "./faults"
import { changeInLongTransaction } from "./long-transaction"
import { linkLostInvoices } from "./lost-invoices"
import { readMemory, type Memory } from "./memory"
import { openNetSuite } from "./remotes/netsuite"
import { openOdoo } from "./remotes/odoo"
import { openWebhook } from "./remotes/webhook"
import { restoreInPlace } from "./restore"
import { connectQueueHub, connectSubscriber } from "./senders"
import { settle, type Settled } from "./settle"
import { openShop } from "./shop"
import { Traffic } from "./traffic"
import { Warehouses } from "./warehouses"

export interface Plan {
  contender: Contender
  erps: boolean
  faults: boolean
}

export interface Outcome extends Settled {
  traffic_seconds: number
  settling_seconds: number
  cut_short: number
  faults: Faults["counts"]
  crashes: number
  repeats: number
  memory?: Memory
  /** The remotes in which the checker missed a fault that was planted. */
  blind_spots: string[]
}

/** Two cores keep up with these. Odoo takes as much CPU for an order as Medusa does. */
const CHECKOUT_SECONDS = { with_erps: 4, without: 2 }
/** A restore, a long transaction and an ERP's silence take minutes each, so a shorter run has none. */
const SLOW_FAULTS_FROM_SECONDS = 300

export async function soak(context: Context, plan: Plan): Promise<Outcome> {
  const { log } = context
  log("Starting the remotes and the store")
  const webhook = await openWebhook(context, !plan.contender.plain_store)
  const erps = plan.erps ? [await openOdoo(context), await openNetSuite(context)] : []
  const remotes = [webhook, ...erps]
  const WEBHOOK_FILE = join(context.directory, "webhook.json")
  const cluster = await startCluster(context, plan.contender, { WEBHOOK_FILE })
  const { server, workers } = cluster
  const admin = await logIn((await server.up).url, ADMIN_PASSWORD)
  const channels = await openShop(admin)
  const sender = plan.contender.plain_store
    ? connectSubscriber(cluster, webhook, WEBHOOK_FILE)
    : await connectQueueHub(context, cluster, admin, channels, remotes)

  log("Selling")
  const warehouses = new Warehouses(context, erps)
  const every = plan.erps ? CHECKOUT_SECONDS.with_erps : CHECKOUT_SECONDS.without
  const traffic = new Traffic(context, cluster, admin, channels, warehouses, every)
  const hasSlowFaults = plan.faults && plan.erps && context.seconds >= SLOW_FAULTS_FROM_SECONDS
  const silenced = hasSlowFaults ? remotes : plan.erps ? [webhook] : []
  const faults = new Faults(context, cluster, remotes, sender.enterKey, silenced)
  let [faultsAreOver, hasSettled] = [!plan.faults, false]
  const shipping = warehouses.work(() => hasSettled)
  // The restore comes first, since it restarts the worker whose memory is watched.
  const stage = { cluster, admin, traffic, warehouses, webhook, erps }
  const restored = hasSlowFaults ? await restoreInPlace(context, stage) : undefined
  if (restored) faults.count("Store: a restore in place", restored.met)
  const linking = restored && linkLostInvoices(context, admin, restored.invoices, () => hasSettled)
  const longTransaction = hasSlowFaults
    ? changeInLongTransaction(context, cluster, await traffic.placeIdleOrders())
    : undefined
  const began = Date.now()
  await Promise.all([
    plan.faults && faults.run(longTransaction).then(() => (faultsAreOver = true)),
    traffic.run(() => faultsAreOver && Date.now() - began > context.seconds * 1000),
  ])
  const ended = Date.now()

  log("Waiting for the work to end")
  const checkAll = async (): Promise<Verdict[]> => {
    const orders = await readStoreOrders(admin, traffic.undisturbed)
    const levels = await readLevels(admin)
    return Promise.all(
      remotes.map(async (remote) =>
        check({ orders, levels, losses: await restored?.lossesOf(remote) }, channels, remote),
      ),
    )
  }
  const unshipped = (): string[] =>
    [...warehouses.waiting.keys()].map((reference) => `order ${reference} could not be shipped`)
  let settled = await settle(context, sender, checkAll, unshipped)
  const settling_seconds = (Date.now() - ended) / 1000
  // A result that is right must also stay right.
  if (!settled.stuck.length && settled.verdicts.every(({ findings }) => !findings.length)) {
    await sender.lookAgain()
    settled = await settle(context, sender, checkAll, unshipped)
  }
  hasSettled = true
  await Promise.all([shipping, linking])
  await cluster.stopStore()
  const repeats = webhook.repeats()

  log("Planting faults for the checker to find")
  const blind_spots: string[] = []
  for (const verdict of settled.verdicts) {
    if (!(await findsPlantedFaults(verdict))) blind_spots.push(verdict.remote.name)
  }
  return {
    ...settled,
    traffic_seconds: (ended - began) / 1000,
    settling_seconds,
    cut_short: traffic.cutShort,
    faults: faults.counts,
    crashes: [server, ...workers].reduce((total, { crashes }) => total + crashes, 0),
    repeats,
    memory: workers.length ? readMemory(cluster.memory_file, began, ended) : undefined,
    blind_spots,
  }
}
