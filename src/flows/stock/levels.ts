import type { StockSource } from "../../connectors/contract"
import type { OwnedItem, Returning } from "../../medusa/read/inventory"
import { setLevelsIfUnmoved } from "../../medusa/write/stock"
import type { Session } from "../connections/session"
import { type Outcome, skipped } from "../records/attempt"
import { isOn } from "../records/registry"
import { itemDigest } from "./requests"
import { leftByRivals, rivalsOf, type Seller, type Stocked } from "./rivals"
import { stockedShareOf } from "./sharing"
import { type Survey, surveyStock } from "./survey"

/** The store's stock or sales moved while the remote was being read, so that reading was dropped. */
export const OVERTAKEN = "overtaken"

export type Pulled = (Outcome & { remote?: Stocked }) | typeof OVERTAKEN

/** Sets the items' levels from the remote's. The store is read before the remote, and again before each write. */
export async function pullLevels(
  session: Session,
  source: StockSource,
  ids: string[],
): Promise<Map<string, Pulled>> {
  const survey = await surveyStock(session, source, ids)
  const results = new Map<string, Pulled>()
  for (const item of survey.items) {
    const product = survey.matched.find((one) => one.item === item)?.product
    const pulled = product && (await setLevels(session, survey, { item, product }))
    results.set(item.id, pulled ?? leaveAlone(session, item, survey.owned))
  }
  return results
}

/** Gives nothing if the remote has no figure for any of the item's locations. */
export async function setLevels(
  session: Session,
  { matched, sellers }: Pick<Survey, "matched" | "sellers">,
  { item, product }: Seller,
  { mayRaise } = { mayRaise: true },
): Promise<Pulled | undefined> {
  const { container, connection, signal } = session
  if (!item.levels.some(({ location }) => product.levels?.[location.key])) return undefined
  const sharers = matched.filter((one) => one.product.id === product.id).map((one) => one.item)
  const rivals = rivalsOf(product, sellers)
  const changes = item.levels.flatMap(({ location: { key }, stocked }) => {
    const level = product.levels?.[key]
    if (!level) return []
    const here = sharers.filter((one) => one.levels.some(({ location }) => location.key === key))
    const figure = stockedShareOf(item, here, key, leftByRivals(level, key, rivals))
    const returning = isOn(session, "return") ? item.returning[key] : undefined
    const allowed = allowingForDoubts(figure, stocked, item.in_question[key] ?? 0, returning)
    const stocked_quantity = Math.max(0, allowed)
    const isChange = mayRaise ? stocked_quantity !== stocked : stocked_quantity < stocked
    return isChange ? { location_id: key, stocked_quantity } : []
  })
  const others = [...sharers.filter((one) => one !== item), ...rivals.map((one) => one.item)]
  const after = changes.length
    ? await setLevelsIfUnmoved(container, connection.id, { item, others }, changes, signal)
    : item
  return after ? { remote: product, seen: itemDigest(after) } : OVERTAKEN
}

/**
 * While a return is on its way to the remote, its figure may lack the sellable goods, or still have
 * the damaged ones. It may also lack goods that are `in_question`. As far as that explains the
 * difference, the store's own figure stands.
 */
function allowingForDoubts(
  figure: number,
  stocked: number,
  in_question: number,
  { sellable, damaged }: Returning = { sellable: 0, damaged: 0 },
): number {
  return Math.max(figure - damaged, Math.min(stocked, figure + sellable + in_question))
}

function leaveAlone(
  { connection: { name } }: Session,
  item: OwnedItem,
  owned: Map<string, string>,
): Pulled {
  const outcome = item.levels.some(({ location }) => owned.has(location.key))
    ? skipped(
        "not_stocked_in_remote",
        `${name} keeps no stock of SKU "${item.sku ?? ""}", so its level was left as it is`,
      )
    : skipped("location_not_owned", `None of its locations takes its stock from ${name}`)
  return { ...outcome, seen: itemDigest(item) }
}
