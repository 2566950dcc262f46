import type { Shop } from "../../demo/shop"
import type { Remote } from "../remotes/remote"
import { SKUS, type Location } from "../shop"
import type { Books } from "./books"
import { compare, KINDS, type Finding } from "./compare"
import { settleLosses, type Losses } from "./losses"
import { compareStock, stockOf, type Level } from "./stock"
import type { StoreOrder } from "./store-orders"

export type Channels = Record<Location, Shop>

/** What the store holds, or the part of that which concerns one remote. */
export interface Holdings {
  orders: StoreOrder[]
  levels: Level[]
  losses?: Losses
}

export interface Verdict extends Holdings {
  remote: Remote
  findings: Finding[]
}

/** Uses up `books`. */
export function findAll({ orders, levels, losses }: Holdings, books: Books): Finding[] {
  // Stock comes first, since the ERP still keeps goods for the orders that the store has lost.
  const ofStock = levels.length ? compareStock(levels, orders, books) : []
  const ofLosses = losses ? settleLosses(books, orders, losses) : []
  return [...compare(orders, books), ...ofLosses, ...ofStock]
}

export async function check(all: Holdings, channels: Channels, remote: Remote): Promise<Verdict> {
  const shop = remote.location && channels[remote.location]
  const own = {
    ...all,
    orders: all.orders.filter((one) => !shop || one.sales_channel_id === shop.sales_channel_id),
    levels: all.levels.filter(({ location_id }) => location_id === shop?.location_id),
  }
  return { ...own, remote, findings: findAll(own, await remote.read()) }
}

/**
 * Loses, doubles and changes a sound order in the remote itself, and miscounts an ERP's stock. Says
 * whether all of it is found.
 */
export async function findsPlantedFaults(verdict: Verdict): Promise<boolean> {
  const { remote, orders, findings } = verdict
  const sound = orders
    .filter(({ checked_out }) => checked_out)
    .map(({ reference }) => reference)
    .filter((reference) => !findings.some((finding) => finding.reference === reference))
  if (sound.length < KINDS.length) return false
  const [lost, doubled, wrong] = sound
  const planted = { lost, doubled, wrong }
  await remote.plant(planted)
  // The planted order sells the first SKU, which would show in its stock without any miscount.
  await remote.addToStock?.(SKUS[1])
  const found = findAll(verdict, await remote.read())
  const isFound = (kind: string, reference: string): boolean =>
    found.some((finding) => finding.kind === kind && finding.reference === reference)
  return (
    KINDS.every((kind) => isFound(kind, planted[kind])) &&
    (!remote.location || isFound("wrong", stockOf(SKUS[1])))
  )
}
