import { startReceiver } from "../../../demo/receiver"
import { WooCommerceShop } from "../../../demo/shops/woocommerce"
import { merchant } from "../../sync/support/merchant"
import { readFacts, restoreAndMigrate } from "../dump"
import { openStage, SAMPLE } from "./stage"

export const sample = readFacts(SAMPLE)
const STOCK = "inventory.updated"

/** The sample on today's code, with its remotes as they were. No job has run yet. */
export async function openUpgradedStore() {
  const stage = await openStage({ database_url: await restoreAndMigrate(SAMPLE) })
  const receiver = await startReceiver({ secret: sample.webhook_secret })
  const woo = await new WooCommerceShop().listen()
  for (const { placed_at, ...sale } of Object.values(sample.sales))
    woo.place({ ...sale, placed_at: new Date(placed_at) })
  await stage.putErps(sample.erps)

  /** The kinds of write that each remote has had, but for stock levels, which any order moves. */
  async function allWrites() {
    const erps = Object.entries(await stage.erps()).map(([name, { writes }]) => [name, writes])
    const hook = receiver.received.map(({ type }) => type).filter((type) => type !== STOCK)
    return { ...Object.fromEntries(erps), hook }
  }
  let reported = await allWrites()

  return {
    ...stage,
    receiver,
    merchant: merchant(stage.store.admin, sample.shop),
    close: () => Promise.all([stage.store.stop(), receiver.close(), woo.close()]),

    /** The ERPs' connections are not edited, so they keep the time at which their scope changed. */
    async goLive() {
      const moved = { hook: { url: receiver.url }, source: woo.config }
      for (const [name, config] of Object.entries(moved)) {
        const { id } = sample.connections[name]
        await stage.post(`/connections/${id}`, { config, same_account: true })
      }
      await stage.post("/live", { confirm: true })
    },

    /** Settles the named connections. Returns the writes since the last call, sorted, by remote. */
    async sync(...names: string[]) {
      await stage.settle(names.map((name) => sample.connections[name]))
      const before = reported
      reported = await allWrites()
      return Object.fromEntries(
        Object.entries(reported)
          .map(([name, writes]) => [name, writes.slice(before[name].length).sort()])
          .filter(([, writes]) => writes.length),
      )
    },

    stockMessages: () =>
      receiver.received.filter(({ type }) => type === STOCK).map(({ data }) => data),
  }
}
