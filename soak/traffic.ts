import type { AxiosInstance } from "axios"
import { capturePayment, placeOrder } from "../demo/checkout"
import { seeded, type Random } from "../scripts/random"
import type { Channels } from "./check"
import { cents, type Quantities } from "./check/books"
import type { Cluster } from "./cluster"
import { pause, type Context } from "./context"
import { REGIONS, SKUS, type Location } from "./shop"
import type { Warehouses } from "./warehouses"

const STORIES = [
  ["capture", "ship"],
  ["capture", "ship"],
  ["capture", "goodwill", "ship"],
  ["capture", "remove", "repay", "ship"],
  ["capture", "add"],
  ["capture", "goodwill", "cancel"],
  ["capture", "cancel"],
  ["cancel"],
] as const
type Step = (typeof STORIES)[number][number]

const BUYERS = 25
const MOST_AT_ONCE = 8
/** Enough in each sales channel to plant faults in. */
const FEWEST_ORDERS = 3

/** Shoppers and a merchant, through Medusa's store and admin APIs. */
export class Traffic {
  /** Stories that ended early because a request to the store failed. Nobody tries again. */
  cutShort = 0
  private readonly placed = { Warehouse: 0, Depot: 0 }

  constructor(
    private readonly context: Context,
    private readonly cluster: Cluster,
    private readonly admin: AxiosInstance,
    private readonly channels: Channels,
    private readonly warehouses: Warehouses,
  ) {}

  /** Starts a checkout about `every` so many seconds, and returns when the last story has ended. */
  async run(every: number, isOver: () => boolean): Promise<void> {
    const { context } = this
    const arrivals = seeded(context.seed, "arrivals")
    const underWay = new Set<Promise<unknown>>()
    const tooFew = (): boolean => Math.min(...Object.values(this.placed)) < FEWEST_ORDERS
    for (let turn = 0; !isOver() || tooFew(); turn++) {
      await this.cluster.server.up
      const story = this.play(
        turn % 2 ? "Depot" : "Warehouse",
        seeded(context.seed, `order ${turn}`),
      )
        .catch((error) => {
          this.cutShort++
          context.log(`A request to the store failed: ${error.message.slice(0, 200)}`)
        })
        .finally(() => underWay.delete(story))
      underWay.add(story)
      await pause(context, arrivals.between(0.5, 1.5) * every)
      if (underWay.size >= MOST_AT_ONCE) await Promise.race(underWay)
    }
    await Promise.all(underWay)
  }

  private async play(location: Location, random: Random): Promise<void> {
    const { admin } = this
    const skus = random.shuffle(SKUS).slice(0, random.integer(1, 2))
    const items: Quantities = Object.fromEntries(skus.map((sku) => [sku, random.integer(2, 4)]))
    const order = await placeOrder(admin, this.channels[location], {
      items,
      country: random.pick(REGIONS).country,
      email: `buyer${random.integer(1, BUYERS)}@example.test`,
    })
    this.placed[location]++

    let payment: string
    const refund = (amount: number): Promise<unknown> =>
      admin.post(`/admin/payments/${payment}/refund`, { amount })
    const edit = async (change: number): Promise<void> => {
      const line = order.items!.find(({ variant_sku }) => variant_sku === skus[0])!
      const path = `/admin/order-edits/${order.id}`
      await admin.post("/admin/order-edits", { order_id: order.id })
      await admin.post(`${path}/items/item/${line.id}`, { quantity: (items[skus[0]] += change) })
      await admin.post(`${path}/request`)
      await admin.post(`${path}/confirm`)
    }
    const steps: Record<Step, () => unknown> = {
      capture: async () => (payment = await capturePayment(admin, order.id)),
      goodwill: () => refund(random.integer(101, 999) / 100),
      add: () => edit(1),
      remove: () => edit(-1),
      async repay() {
        const { data } = await admin.get(`/admin/orders/${order.id}?fields=summary`)
        await refund(cents(-data.order.summary.pending_difference) / 100)
      },
      cancel: () => admin.post(`/admin/orders/${order.id}/cancel`),
      ship: () => this.warehouses.release(location, String(order.display_id), items),
    }
    for (const step of random.pick(STORIES)) {
      await pause(this.context, random.between(0, 4))
      await this.cluster.server.up
      await steps[step]()
    }
  }
}
