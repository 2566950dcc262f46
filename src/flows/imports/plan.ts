import type { StoreValue } from "../../connectors/documents"
import {
  SOURCE_STAGES,
  type SourceOrder,
  type SourceProduct,
  type SourceStage,
} from "../../connectors/source"
import { digest } from "../common/digest"
import { problem } from "../common/problem"
import { type Attempt } from "../records/attempt"
import { runChecks, stopUnlessWaived } from "./checks"
import { type Applied, CONTACT_FIELDS, type ContactField, type ImportedOrder } from "./imported"
import { NO_PRODUCT } from "../../medusa/read/lookups"
import { type PricedLine, priceOrder } from "./pricing"
import type { ImportState } from "./state"
import {
  hasPaymentProvider,
  type Placement,
  readPlacement,
  readVariants,
  type Variant,
} from "../../medusa/read/import/catalogue"
import { readUnfulfilledLines } from "../../medusa/read/import/orders"

export interface PlannedLine extends PricedLine {
  variant?: Variant
  shipping_option_id?: string
}

/** What must change in the store's order. Every mapping is resolved here, before anything is written. */
export interface Plan {
  order: SourceOrder
  /** The store's order, if it was imported before. */
  known: ImportedOrder | undefined
  number: string
  placement: Placement
  stage: SourceStage
  /** The store's new status, if the order's stage in its shop has changed. */
  status: "pending" | "completed" | "canceled" | undefined
  /** Whether it has just been completed, so that its goods have left. */
  ships: boolean
  /** False for goods that left before the import started, which the store's stock already lacks. */
  affects_stock: boolean
  added: PlannedLine[]
  /** Keys of `Applied.lines`. */
  removed: string[]
  /** The fields that the source has changed. */
  contact: ContactField[]
  provider_id: string
}

const SYSTEM_PROVIDER = "pp_system_default"
const MAX_MAPPING_KEY_LENGTH = 255
const SHIPPING_DATA = { name: "shipping-data", label: "It can be shipped" }
export const REFUNDED_GOODS = { name: "refunded-goods", label: "No unshipped goods are refunded" }

export const isOpen = (stage: SourceStage): boolean => stage === "unpaid" || stage === "paid"

const asMappingValue = ({ key, label }: StoreValue): StoreValue => ({
  key: key.slice(0, MAX_MAPPING_KEY_LENGTH).toWellFormed().trim() || "(none)",
  label: label.slice(0, MAX_MAPPING_KEY_LENGTH).toWellFormed().trim() || "(none)",
})

async function stageOf({ mapper }: Attempt, { status, stage }: SourceOrder): Promise<SourceStage> {
  const value = asMappingValue(status)
  const id = stage
    ? ((await mapper.mappedIfAny("status", value)) ?? stage)
    : await mapper.mapped("status", value)
  return SOURCE_STAGES.find((one) => one === id) ?? refuseStaleMapping("status", value)
}

function refuseStaleMapping(kind: "sku" | "status" | "payment_method", value: StoreValue): never {
  const cause = `"${value.label}" is mapped to something that the store does not have`
  throw problem(cause, {
    cause,
    remedy: "Map it again, then retry.",
    fix: { type: "map", kind, ...value },
  })
}

/**
 * If a variation's SKU matches nothing, the merchant is asked to map the variation and not the SKU.
 * Variations can share a SKU, and would otherwise all become one variant.
 */
async function variantIdOf(
  { mapper, sync, connection }: Attempt,
  product: SourceProduct,
): Promise<string> {
  if (!product.variation) return mapper.mapped("sku", asMappingValue(product))
  const variation = asMappingValue(product.variation)
  const [own] = await sync.findMappings(connection.id, "sku", [variation.key])
  const id = own?.remote_id ?? (await mapper.mappedIfAny("sku", asMappingValue(product)))
  return id ?? mapper.mapped("sku", variation)
}

async function mapLines(
  attempt: Attempt,
  lines: PricedLine[],
  open: boolean,
): Promise<PlannedLine[]> {
  const { mapper, sync } = attempt
  const ids = await Promise.all(
    lines.map(({ kind, product }) => {
      if (!product || kind === "fee") return null
      if (kind === "item") return variantIdOf(attempt, product)
      // Only an order that the store has yet to fulfil needs a shipping option.
      return mapper[open ? "mapped" : "mappedIfAny"]("shipping_method", asMappingValue(product))
    }),
  )
  const variants = await readVariants(sync.db, ids)
  return lines.map((line, index) => {
    const id = ids[index]
    if (!id || id === NO_PRODUCT) return line
    if (line.kind === "shipping") return { ...line, shipping_option_id: id }
    const variant = variants.find((one) => one.variant_id === id)
    return {
      ...line,
      variant:
        variant ??
        refuseStaleMapping("sku", asMappingValue(line.product!.variation ?? line.product!)),
    }
  })
}

/**
 * The lines whose product was replaced by another in the shop. A line's key cannot show this: shops
 * report a product's present SKU on old orders too, so the key leaves the product out. A new SKU
 * that maps to the same variant is no replacement, and neither is the loss of the SKU when the
 * product is deleted from the shop.
 */
async function swappedLines(
  attempt: Attempt,
  lines: PricedLine[],
  applied: Applied,
  open: boolean,
): Promise<PlannedLine[]> {
  const renamed: PricedLine[] = []
  for (const line of lines) {
    const { key, product, title } = line
    const before = applied.lines[key]
    if (!before?.product || !product) continue
    const isOtherVariation =
      before.variation && product.variation && before.variation !== product.variation.key
    if (!isOtherVariation && [before.product, title].includes(product.key)) continue
    const lostSku = product.no_sku && !before.no_sku
    if (!lostSku || (await attempt.mapper.mappedIfAny("sku", asMappingValue(product))))
      renamed.push(line)
  }
  if (!renamed.length) return []
  return (await mapLines(attempt, renamed, open)).filter(({ key, variant, shipping_option_id }) => {
    const id = variant?.variant_id ?? shipping_option_id
    return !id || id !== applied.lines[key].mapped_id
  })
}

async function providerOf({ mapper, container }: Attempt, order: SourceOrder): Promise<string> {
  if (!order.payment_method) return SYSTEM_PROVIDER
  const value = asMappingValue(order.payment_method)
  const id = await mapper.mapped("payment_method", value)
  return (await hasPaymentProvider(container, id))
    ? id
    : refuseStaleMapping("payment_method", value)
}

function statusFor(order: SourceOrder, stage: SourceStage, known?: ImportedOrder): Plan["status"] {
  if (isOpen(stage)) return "pending"
  if (stage === "completed") return "completed"
  const isFulfilled = !!known?.fulfilled_line_ids.length
  if (stage === "refunded") return order.completed_at || isFulfilled ? "completed" : "canceled"
  if (!isFulfilled) return "canceled"
  throw problem(`Order #${order.number} was cancelled in its shop after it was fulfilled`, {
    cause: "the order was cancelled after it was fulfilled",
    remedy:
      "Cancel its fulfillment in the store and retry; or enter a return, and set this to done.",
  })
}

async function hasGoodsToShip(
  { sync }: Attempt,
  { known, added, removed }: Pick<Plan, "known" | "added" | "removed">,
): Promise<boolean> {
  if (added.some(({ variant }) => variant?.requires_shipping)) return true
  if (!known) return false
  const kept = Object.entries(known.applied.lines).flatMap(([key, { id }]) =>
    removed.includes(key) ? [] : id,
  )
  const lines = await readUnfulfilledLines(sync.db, known.order_id)
  return lines.some(({ id, requires_shipping }) => requires_shipping && kept.includes(id))
}

function missingShipping(order: SourceOrder): string | undefined {
  const { address_1, country_code } = order.shipping_address ?? {}
  if (!address_1 || !country_code) return "it has no complete shipping address"
  return order.lines.some(({ kind }) => kind === "shipping")
    ? undefined
    : "it has no shipping method"
}

/**
 * Stops an order of which some goods were refunded before they shipped, or the store would ship them.
 * A refund's lines need not add up to its amount, so a person must decide how to edit the order.
 */
function stopRefundedGoods(
  attempt: Attempt,
  { order, known, stage, ships, affects_stock }: Plan,
): void {
  const open = isOpen(stage)
  if (!open && !(ships && affects_stock)) return
  const before = known && isOpen(known.applied.stage) ? known.applied : undefined
  const settled = [...(before?.refunds ?? []), ...(before?.deferred_refunds ?? [])]
  const shipped_at = open || !order.completed_at ? Infinity : Date.parse(order.completed_at)
  const goods = order.refunds
    .filter(({ id, created_at }) => !settled.includes(id) && Date.parse(created_at) <= shipped_at)
    .flatMap(({ items = [] }) => items.map(({ quantity, title }) => `${quantity} x "${title}"`))
  if (!goods.length) return
  stopUnlessWaived(
    attempt,
    REFUNDED_GOODS,
    `it was refunded for ${goods.join(", ")} before it shipped`,
    "If the store has the order, edit those goods off it there, then waive the check. If not, enter what is left by hand and set this to done; waiving imports it with all its goods.",
  )
}

export async function planImport(
  attempt: Attempt,
  { settings, first_started_at }: ImportState,
  order: SourceOrder,
  known: ImportedOrder | undefined,
): Promise<Plan> {
  if (known && known.currency_code !== order.currency_code.toLowerCase()) {
    throw problem(`The currency of order #${order.number} changed after it was imported`, {
      cause: "the order's currency changed",
      remedy: "Change it back in its shop; or enter the order by hand, and set this to done.",
    })
  }
  const applied = known?.applied
  const stage = await stageOf(attempt, order)
  const open = isOpen(stage)
  const lines = priceOrder(order)
  const newLines = lines.filter(({ key }) => !applied?.lines[key])
  const wasOpen = !!applied && isOpen(applied.stage)
  const movesGoods = open || (wasOpen && stage === "completed")
  const swapped = applied && movesGoods ? await swappedLines(attempt, lines, applied, open) : []
  const added = [...(await mapLines(attempt, newLines, open)), ...swapped]
  const removed = Object.keys(applied?.lines ?? {}).filter(
    (key) => !lines.some((line) => line.key === key) || swapped.some((line) => line.key === key),
  )
  const contact = known?.erased
    ? []
    : CONTACT_FIELDS.filter((field) => applied?.contact[field] !== digest(order[field]))
  const provider_id = await providerOf(attempt, order)

  const missing = open && !known?.erased && missingShipping(order)
  if (missing && (await hasGoodsToShip(attempt, { known, added, removed })))
    stopUnlessWaived(attempt, SHIPPING_DATA, missing)
  const edited = added.length || removed.length || contact.length
  if (!known || (open && edited && !known.erased)) await runChecks(attempt, settings, order, open)

  const stageChanged = !applied || (applied.stage !== stage && !(open && wasOpen))
  const status = stageChanged ? statusFor(order, stage, known) : undefined
  // The stage also changes when the merchant maps a status anew, and then no goods have just left.
  const changedInShop = applied && applied.status !== order.status.key
  const isAfterImportStarted =
    !!first_started_at && new Date(order.completed_at ?? order.created_at) >= first_started_at
  const plan: Plan = {
    order,
    known,
    number: settings.number_prefix + order.number,
    placement: await readPlacement(attempt.sync.db, settings, order),
    stage,
    status,
    ships: status === "completed" && (stage === "completed" || !!order.completed_at),
    affects_stock: applied?.stage !== "completed" && (changedInShop || isAfterImportStarted),
    added,
    removed,
    contact,
    provider_id,
  }
  stopRefundedGoods(attempt, plan)
  return plan
}
