import type { AxiosInstance } from "axios"
import { HUB } from "../demo/admin-client"
import { cents } from "./check/books"
import { lossesBetween, type Loss, type Losses } from "./check/losses"
import { readStoreOrders, type StoreOrder } from "./check/store-orders"
import type { Cluster } from "./cluster"
import { pause, within, type Context } from "./context"
import { findLostInvoices, type LostInvoices } from "./lost-invoices"
import type { Remote } from "./remotes/remote"
import type { WebhookRemote } from "./remotes/webhook"
import type { Traffic } from "./traffic"
import type { Warehouses } from "./warehouses"

/** The minute after the backup has a poll in it, so the restore takes fulfillments and invoices too. */
const SECONDS = { selling: 25, outage: 10, after_backup: 60, silence: 15, patience: 120 }

interface Stage {
  cluster: Cluster
  admin: AxiosInstance
  traffic: Traffic
  warehouses: Warehouses
  webhook: WebhookRemote
  erps: Remote[]
}

export interface Restored {
  /** Whether each ERP had an order that the store lost, and the webhook got a message again. */
  met: boolean
  invoices: LostInvoices
  /** Reads an ERP's report as it now is. */
  lossesOf(remote: Remote): Promise<Losses | undefined>
}

type Check = Record<"connection_id" | "name" | "task_id" | "since", string>
type Line = Pick<Loss, "entity" | "reference"> & { reason: string; remote: { amount: string } }

/** Sells, backs up, sells on, restores the backup under the same name, and goes live. */
export async function restoreInPlace(context: Context, stage: Stage): Promise<Restored> {
  const { cluster, admin, traffic, warehouses, webhook, erps } = stage
  const { restore, erpsHaveMore } = await sellAcrossBackup(context, stage)
  const before = await readStoreOrders(admin)

  context.log("Restoring the backup")
  await cluster.stopStore()
  await restore()
  await startSilent(context, stage)
  const restored = await readStoreOrders(admin)
  const real = lossesBetween(before, restored)
  const invoices = await findLostInvoices(restored, erps)
  for (const { entity, reference } of real) {
    if (entity === "order") warehouses.waiting.delete(reference)
  }
  traffic.forgetBackup()

  context.log(`Going live, after the loss of ${real.length} orders, payments and refunds`)
  const repeats = webhook.repeats()
  await cluster.command("go-live", "--yes")
  const checks: Check[] = (await admin.get(`${HUB}/live`)).data.checks
  const checkOf = (remote: Remote): Check => checks.find(({ name }) => name === remote.name)!
  const idsOf = (orders: StoreOrder[]): string[] =>
    orders.flatMap(({ id, money_ids }) => [id, ...money_ids])
  const kept = new Set(idsOf(restored))
  webhook.setAside(new Set(idsOf(before).filter((id) => !kept.has(id))), checkOf(webhook).since)
  const hasRepeated = await within(context, SECONDS.patience, () => webhook.repeats() > repeats)

  return {
    met: erpsHaveMore && hasRepeated,
    invoices,
    lossesOf: async (remote) =>
      erps.includes(remote) ? { real, named: await readReport(admin, checkOf(remote)) } : undefined,
  }
}

async function sellAcrossBackup(
  context: Context,
  { cluster, admin, traffic, webhook, erps }: Stage,
): Promise<{ restore(): Promise<void>; erpsHaveMore: boolean }> {
  let isOver = false
  const selling = traffic.run(() => isOver)
  await pause(context, SECONDS.selling)
  // An outage leaves work waiting in the backup, which is then sent both before and after the restore.
  for (const { proxy } of [webhook, ...erps]) proxy.refuses = () => ({ status: 503 })
  await pause(context, SECONDS.outage)
  context.log("Backing up")
  const [restore, backedUp] = await traffic.holdForBackup(() =>
    Promise.all([cluster.backUp(), readStoreOrders(admin)]),
  )
  for (const { proxy } of [webhook, ...erps]) proxy.refuses = () => undefined

  await pause(context, SECONDS.after_backup)
  const hasMore = async (erp: Remote): Promise<boolean> =>
    [...(await erp.read()).accounts].some(
      ([reference, { sales }]) =>
        +reference > +backedUp.at(-1)!.reference && sales.some(({ canceled }) => !canceled),
    )
  const allHaveMore = async (): Promise<boolean> =>
    (await Promise.all(erps.map(hasMore))).every(Boolean)
  const erpsHaveMore = await within(context, SECONDS.patience, allHaveMore, 5)
  isOver = true
  await selling
  return { restore, erpsHaveMore }
}

/** Starts the store before anyone has declared it live, as a supervisor might. */
async function startSilent(
  context: Context,
  { cluster, admin, webhook, erps }: Stage,
): Promise<void> {
  const called = new Set<string>()
  for (const { name, proxy } of [webhook, ...erps]) proxy.refuses = () => void called.add(name)
  await cluster.startStore()
  await pause(context, SECONDS.silence)
  const { silence } = (await admin.get(`${HUB}/live`)).data
  if (silence?.cause !== "restored") throw new Error("The restored store did not start silent.")
  if (called.size) throw new Error(`The restored store called ${[...called].join(" and ")}.`)
}

async function readReport(admin: AxiosInstance, check: Check): Promise<Loss[]> {
  const { data } = await admin.get<{ findings: Line[] }>(
    `${HUB}/connections/${check.connection_id}/reconciliation`,
    { params: { task_id: check.task_id, limit: 1000 } },
  )
  return data.findings.map(({ entity, reference, reason, remote }) =>
    entity === "order"
      ? { entity, reference }
      : { entity, reference, amount: cents(remote.amount), draft: reason.includes("as a draft") },
  )
}
