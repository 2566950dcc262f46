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

const MONEY_STEPS: Step[] = ["capture", "goodwill", "repay"]

const BUYERS = 25
const MOST_AT_ONCE = 8
/** Enough in each sales channel to plant faults in. */
const FEWEST_ORDERS = 3

/** Shoppers and a merchant, through Medusa's store and admin APIs. */
export class Traffic {
  /** Stories that ended early because a request to the store failed. Nobody tries again. */
  cutShort = 0
  /** The ids of the orders about which no request has failed. */
  readonly undisturbed = new Set<string>()
  private readonly placed = { Warehouse: 0, Depot: 0 }
  private readonly stepsUnderWay = new Set<Promise<unknown>>()
  private turns = 0
  private hold?: Promise<unknown>
  /** From a backup until it is restored. */
  private isAfterBackup = false

  constructor(
    private readonly context: Context,
    private readonly cluster: Cluster,
    private readonly admin: AxiosInstance,
    private readonly channels: Channels,
    private readonly warehouses: Warehouses,
    /** About how many seconds lie between two checkouts. */
    private readonly every: number,
  ) {}

  /** Returns when the last story has ended. */
  async run(isOver: () => boolean): Promise<void> {
    const { context, every } = this
    const arrivals = seeded(context.seed, "arrivals")
    const underWay = new Set<Promise<unknown>>()
    const tooFew = (): boolean => Math.min(...Object.values(this.placed)) < FEWEST_ORDERS
    while (!isOver() || tooFew()) {
      await this.cluster.server.up
      const turn = this.turns++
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

  /** Places an order in each sales channel that no story goes on with, and gives their ids. */
  async placeIdleOrders(): Promise<string[]> {
    const ids: string[] = []
    for (const shop of Object.values(this.channels))
      ids.push((await placeOrder(this.admin, shop)).id)
    for (const id of ids) this.undisturbed.add(id)
    return ids
  }

  /** Runs `backUp` between steps, so that the backup has each step whole or not at all. */
  async holdForBackup<Result>(backUp: () => Promise<Result>): Promise<Result> {
    const backingUp = Promise.allSettled(this.stepsUnderWay).then(backUp)
    this.isAfterBackup = true
    this.hold = backingUp.finally(() => (this.hold = undefined))
    await this.hold
    return backingUp
  }

  forgetBackup(): void {
    this.isAfterBackup = false
  }

  private async take<Result>(step: () => Promise<Result>): Promise<Result> {
    await this.cluster.server.up
    while (this.hold) await this.hold
    const underWay = step()
    this.stepsUnderWay.add(underWay)
    return underWay.finally(() => this.stepsUnderWay.delete(underWay))
  }

  private async play(location: Location, random: Random): Promise<void> {
    const { admin } = this
    const skus = random.shuffle(SKUS).slice(0, random.integer(1, 2))
    const items: Quantities = Object.fromEntries(skus.map((sku) => [sku, random.integer(2, 4)]))
    let isBeforeBackup = true
    const order = await this.take(() => {
      isBeforeBackup = !this.isAfterBackup
      return placeOrder(admin, this.channels[location], {
        items,
        country: random.pick(REGIONS).country,
        email: `buyer${random.integer(1, BUYERS)}@example.test`,
      })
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
    // A restore's report names lost money, but no lost edit or cancellation. So between the backup
    // and the restore, an order that is in the backup is only paid or refunded, or else shipped.
    let hasLostMoney = false
    const tryStep = async (step: Step): Promise<boolean> => {
      if (isBeforeBackup && this.isAfterBackup) {
        if (MONEY_STEPS.includes(step)) hasLostMoney = true
        else if (step !== "ship" || hasLostMoney) return false
      }
      await steps[step]()
      return true
    }
    for (const step of random.pick(STORIES)) {
      await pause(this.context, random.between(0, 4))
      if (!(await this.take(() => tryStep(step)))) break
    }
    this.undisturbed.add(order.id)
  }
}
