import type { RemoteShipment, StockLevel } from "./contract"
import type { HeldProduct, HeldReturn } from "./holdings"

// A kit is sold as one thing and moves as several. These count its components back into whole kits.

/** What a remote's products are made of. */
export interface KitSource {
  /** Those of these products that are kits. Leave out the rest. */
  read(product_ids: string[]): Promise<RemoteKit[]>
  /** Set if a kit may be a group. `read` is then asked about every product that is ordered. */
  has_groups?: boolean
}

export interface RemoteKit {
  product_id: string
  /** What one kit takes from stock. A kit within it is given as its own components. */
  components: { product: HeldProduct; quantity: number }[]
  /** It cannot be a line with a price of its own, so an order gets its components. */
  is_group?: boolean
}

/** The kit on one line of an order. */
export interface OrderedKit {
  line_id: string
  product: HeldProduct
  /** How many of each component one kit has, by any key that tells them apart. */
  recipe: Map<string, number>
}

export interface KitPart {
  kit: OrderedKit
  /** Its key in the kit's recipe. */
  key: string
}

/** The component of a kit that goods on a line stand for, if any. */
export type PartFinder = (line_id: string | null, product_id: string) => KitPart | undefined

const QUANTITY_DIGITS = 6

/** Without the error that dividing floats leaves, so that 2.9999999999 kits are 3. */
export const tidy = (quantity: number): number => Number(quantity.toFixed(QUANTITY_DIGITS))

/** Each count is one component's quantity, in kits. The scarcest decides. */
export const wholeKits = (counts: number[]): number => Math.floor(tidy(Math.min(...counts)))

/** As many kits as the components make. `levels` lacks those that have no stock, and if all do, so does the kit. */
export function levelOfKit(
  product_id: string,
  recipe: [product_id: string, quantity: number][],
  levels: Map<string, number>,
): StockLevel | undefined {
  const components = recipe.flatMap(([product_id, quantity]) => {
    const available = levels.get(product_id)
    return available === undefined ? [] : { product_id, quantity, available }
  })
  if (!components.length) return undefined
  const available = wholeKits(components.map((one) => one.available / one.quantity))
  return { product_id, available, components }
}

/** Adds up components as they come, since one kit's may travel in several parcels. */
export class KitCounter {
  private readonly loose = new Map<OrderedKit, Map<string, number>>()

  add({ kit, key }: KitPart, quantity: number): void {
    const parts = this.loose.get(kit) ?? new Map<string, number>()
    this.loose.set(kit, parts.set(key, (parts.get(key) ?? 0) + quantity))
  }

  /** Takes out the kits that are complete, and says how many they are. */
  takeWhole(kit: OrderedKit): number {
    const count = wholeKits(this.countsOf(kit))
    for (const [key, perKit] of kit.recipe) this.add({ kit, key }, -count * perKit)
    return count
  }

  /** What is left of each component, in kits. */
  countsOf(kit: OrderedKit): number[] {
    return [...kit.recipe].map(([key, perKit]) =>
      tidy((this.loose.get(kit)?.get(key) ?? 0) / perKit),
    )
  }
}

/** Sorts lines into those of kits' components, by kit, and the others. */
export function sortOutParts<Line>(
  lines: Line[],
  partOf: (line: Line) => KitPart | undefined,
): { others: Line[]; kits: [OrderedKit, { line: Line; part: KitPart }[]][] } {
  const sorted = lines.map((line) => ({ line, part: partOf(line) }))
  const parts = sorted.flatMap(({ line, part }) => (part ? [{ line, part }] : []))
  return {
    others: sorted.flatMap(({ line, part }) => (part ? [] : [line])),
    kits: [...Map.groupBy(parts, ({ part }) => part.kit)],
  }
}

/** Components that have shipped, and are in no whole kit yet. */
interface LoosePart extends KitPart {
  quantity: number
  parcel: RemoteShipment
}

/** Uses up the components of so many kits, oldest first, and gives the parcels that carried them. */
function takeParcels(loose: LoosePart[], kit: OrderedKit, count: number): RemoteShipment[] {
  const needed = new Map([...kit.recipe].map(([key, perKit]) => [key, count * perKit]))
  return loose.flatMap((part) => {
    const left = part.kit === kit ? (needed.get(part.key) ?? 0) : 0
    const taken = tidy(Math.min(left, part.quantity))
    if (taken <= 0) return []
    needed.set(part.key, left - taken)
    part.quantity -= taken
    return part.parcel
  })
}

/**
 * Takes all of an order's shipments, oldest first. A kit counts for the one that completes it,
 * which gets the tracking numbers of all the parcels that carried it.
 */
export function shipmentsInKits(shipments: RemoteShipment[], find: PartFinder): RemoteShipment[] {
  const counter = new KitCounter()
  const loose: LoosePart[] = []
  return shipments.map((shipment) => {
    const parcels = new Set([shipment])
    const { others, kits } = sortOutParts(shipment.lines, (one) =>
      find(one.line_id, one.product_id),
    )
    const whole = kits.flatMap(([kit, parts]) => {
      for (const { line, part } of parts) {
        counter.add(part, line.quantity)
        loose.push({ ...part, quantity: line.quantity, parcel: shipment })
      }
      const quantity = counter.takeWhole(kit)
      for (const parcel of takeParcels(loose, kit, quantity)) parcels.add(parcel)
      const { id: product_id, name: product_label } = kit.product
      return quantity ? [{ line_id: kit.line_id, product_id, product_label, quantity }] : []
    })
    const tracking = [...parcels].flatMap((parcel) => parcel.tracking)
    return { ...shipment, lines: [...others, ...whole], tracking }
  })
}

/** The same for returns. A kit is sellable only if all of its components are. */
export function returnsInKits(
  returns: HeldReturn[],
  find: (line: HeldReturn["lines"][number]) => KitPart | undefined,
): HeldReturn[] {
  const [received, sellable] = [new KitCounter(), new KitCounter()]
  return returns.map((held) => {
    const { others, kits } = sortOutParts(held.lines, find)
    const whole = kits.map(([kit, parts]) => {
      for (const { line, part } of parts) {
        received.add(part, line.quantity)
        sellable.add(part, line.sellable)
      }
      const quantity = received.takeWhole(kit)
      const isPartial =
        received.countsOf(kit).some(Boolean) || parts.some(({ line }) => line.partial)
      return {
        line_id: kit.line_id,
        product: kit.product,
        quantity,
        sellable: Math.min(quantity, sellable.takeWhole(kit)),
        ...(isPartial && { partial: true }),
      }
    })
    return { ...held, lines: [...others, ...whole] }
  })
}
