import type { RemoteRecord } from "../contract"
import type { Line } from "../documents"
import { refusal } from "../refusal"
import { type NetSuiteApi, ref, type Ref, type Row, type Sublist, type Values } from "./api"
import { cents } from "./currency"
import { ifAllowed } from "./failures"
import { itemSuccessors } from "./items"
import { marks, statusLetter } from "./queries"
import type { Transaction } from "./transactions"

export interface HeldLine {
  line: number
  item: Ref
  itemType?: Ref
  location?: Ref
  /** A discount or a subtotal has none. */
  quantity?: number
  /** The id of its unit of measure, if its item has several. */
  units?: string
  amount?: number
  /** These four are filled in by `readOrder`. Whether a line waits for a fulfillment is its item's to say. */
  isGoods?: boolean
  quantityPicked?: number
  quantityFulfilled?: number
  quantityBilled?: number
  isClosed?: boolean
  taxDetailsReference?: string
  /** With per-line legacy tax. */
  tax1Amt?: number
}

export interface SalesOrder extends Transaction {
  tranId: string
  status: Ref
  entity: Ref
  subsidiary?: Ref
  location?: Ref
  isCrossSubTransaction?: boolean
  shippingAddress?: Values
  billingAddress?: Values
  shippingCost?: number
  vatRegNum?: string
  item: { items: HeldLine[] }
  taxDetailsOverride?: boolean
  taxDetails?: Sublist<
    Record<"taxDetailsReference" | "taxCode", Ref> &
      Record<"taxBasis" | "taxRate" | "taxAmount", number> & { taxType: string }
  >
}

/** None if staff have given a line another location than the order's. */
export function soleLocationOf({ location, item }: SalesOrder): string | undefined {
  const isShared = item.items.every((held) => !held.location || held.location.id === location?.id)
  return isShared ? location?.id : undefined
}

export async function readOrder(api: NetSuiteApi, id: string): Promise<SalesOrder> {
  const order = await api.read<SalesOrder>("salesOrder", id)
  const progress = await readProgress(api, id)
  for (const held of order.item.items) {
    const row = progress.find((one) => one.id === String(held.line))
    // A query counts in the item's base unit, and the record in the line's own.
    const perUnit = Math.abs(Number(row?.quantity) / held.quantity!) || 1
    const count = (units = "0"): number => Math.abs(Number(units)) / perUnit
    held.isGoods =
      !row || row.isfulfillable === "T" || ["InvtPart", "Assembly"].includes(row.itemtype ?? "")
    held.quantityPicked = count(row?.quantitypicked)
    held.quantityFulfilled = count(row?.quantityshiprecv)
    held.quantityBilled = count(row?.quantitybilled)
  }
  return order
}

type ProgressColumn =
  | "doc"
  | "itemtype"
  | "isfulfillable"
  | "quantity"
  | "quantitypicked"
  | "quantityshiprecv"
  | "quantitybilled"

/** The record's schema has these figures too, but a real account left them out of the record. */
async function readProgress(api: NetSuiteApi, id: string): Promise<Row<ProgressColumn>[]> {
  // Only an account with Pick, Pack and Ship is sure to have that column.
  const picked = await api.context.cached("picked column", async () => {
    const asking = api.query("SELECT id, quantitypicked FROM transactionline WHERE transaction = 0")
    return (await ifAllowed(asking)) ? ", tl.quantitypicked" : ""
  })
  return api.shared<ProgressColumn>([id], ["doc"], (some) => [
    `SELECT tl.transaction AS doc, tl.id, i.itemtype, i.isfulfillable, tl.quantity, tl.quantityshiprecv, tl.quantitybilled${picked}
       FROM transactionline tl LEFT JOIN item i ON i.id = tl.item
       WHERE tl.transaction IN (${marks(some)}) ORDER BY tl.transaction, tl.id`,
    some,
  ])
}

export type OrderHeader = Pick<SalesOrder, "id" | "status" | "entity" | "subsidiary">

/** What money needs to know of its order. Unlike the record, many jobs can read it in one request. */
export async function readOrderHeader(api: NetSuiteApi, id: string): Promise<OrderHeader> {
  const [row] = await api.shared<"status" | "entity" | "subsidiary">([id], ["id"], (some) => [
    `SELECT t.id, t.status, t.entity${api.config.subsidiary ? ", tl.subsidiary" : ""}
     FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T'
     WHERE t.type = 'SalesOrd' AND t.id IN (${marks(some)}) ORDER BY t.id`,
    some,
  ])
  // NetSuite's refusal says whether it was deleted or is hidden from the role.
  if (!row) return api.read("salesOrder", id)
  return {
    id,
    status: { id: statusLetter(row) },
    entity: { id: row.entity! },
    subsidiary: ref(row.subsidiary),
  }
}

export const isClosed = ({ status }: SalesOrder): boolean => status.id === "C" || status.id === "H"

/** NetSuite's own refusal says only "invalid reference". */
export function assertApproved({ status, tranId }: SalesOrder): void {
  if (status.id === "A")
    throw refusal(tranId, "the order is pending approval", "Approve it in NetSuite, then retry.")
}

/** Left out, it would be the customer's primary one. Only OneWorld has the field. */
export function subsidiaryOf(
  { config }: NetSuiteApi,
  { subsidiary }: OrderHeader,
): Ref | undefined {
  return config.subsidiary && subsidiary ? { id: subsidiary.id } : undefined
}

/** The units that the warehouse has begun on, whether or not they have left. */
export function taken({ quantityPicked = 0, quantityFulfilled = 0 }: HeldLine): number {
  return Math.max(quantityPicked, quantityFulfilled)
}

/** A discount line affects the line above it. */
export function discountUnder(
  { item: { items } }: SalesOrder,
  held: HeldLine,
): HeldLine | undefined {
  const next = items[items.indexOf(held) + 1]
  return next?.itemType?.id === "Discount" ? next : undefined
}

export function taxLineOf({ config }: NetSuiteApi, order: SalesOrder): HeldLine | undefined {
  return order.item.items.find(
    ({ item }) => config.tax_mode === "Tax item" && item.id === config.tax_item,
  )
}

type Pairable = Pick<Line, "id" | "product" | "quantity"> & Partial<Pick<Line, "kind">>

/**
 * NetSuite's lines by the store's line ids. A line has no room for a mark of ours, so one that the
 * ledger does not know, which staff added or whose reply was lost, is recognised by its item. Of
 * several with that item, the first that `suits` the store's quantity is taken.
 */
export async function pairLines(
  api: NetSuiteApi,
  order: SalesOrder,
  record: Pick<RemoteRecord, "lines"> | null,
  lines: Pairable[],
  suits = (held: HeldLine, quantity: number): boolean => held.quantity === quantity,
): Promise<Map<string, HeldLine>> {
  const { config, context } = api
  const pairs = new Map<string, HeldLine>()
  const free = new Map(order.item.items.map((held) => [String(held.line), held]))
  const pair = (id: string, held: HeldLine | undefined): void => {
    if (held && free.delete(String(held.line))) pairs.set(id, held)
  }
  for (const { id } of lines) if (id) pair(id, free.get(record?.lines?.[id] ?? ""))

  const unknown = lines.filter(({ id }) => id && !pairs.has(id))
  const itemIds = await Promise.all(
    unknown.map(({ kind, product }) =>
      kind === "shipping" ? config.shipping_item : product && context.mappedIfAny("sku", product),
    ),
  )
  const pairByItem = (itemOf: (held: HeldLine) => string | undefined): void => {
    for (const mustSuit of [true, false]) {
      for (const [index, { id, quantity }] of unknown.entries()) {
        const isMatch = (held: HeldLine): boolean =>
          !!itemIds[index] &&
          itemOf(held) === itemIds[index] &&
          (!mustSuit || suits(held, quantity))
        if (!pairs.has(id!)) pair(id!, [...free.values()].find(isMatch))
      }
    }
  }
  pairByItem(({ item }) => item.id)
  if (unknown.some(({ id, kind }) => kind !== "shipping" && !pairs.has(id!))) {
    const successors = await itemSuccessors(
      api,
      [...free.values()].map(({ item }) => item.id),
    )
    pairByItem(({ item }) => successors.get(item.id)?.id)
  }
  return pairs
}

export const keysOf = (pairs: Map<string, HeldLine>): Record<string, string> =>
  Object.fromEntries([...pairs].map(([id, { line }]) => [id, String(line)]))

/**
 * NetSuite has no cancellation over REST: an order ends when all its lines are closed. The lines that
 * are `credited` were invoiced, and get their credit memo from the store.
 */
export async function closeOrder(
  api: NetSuiteApi,
  order: SalesOrder,
  isCancellation: boolean,
  credited: HeldLine[] = [],
): Promise<void> {
  if (isClosed(order)) return
  const lines = order.item.items.filter(({ quantity, isClosed }) => quantity && !isClosed)
  const excused = credited.length ? [...credited, taxLineOf(api, order)] : []
  const isBegun = (held: HeldLine): boolean =>
    !!(held.quantity && (taken(held) || held.quantityBilled)) && !excused.includes(held)
  if (isCancellation && order.item.items.some(isBegun)) {
    const remedy =
      "In NetSuite, delete its fulfillment and invoice and retry; or book a return there, and set this to done."
    throw refusal(
      order.tranId,
      "the order was cancelled, but NetSuite has picked, shipped or invoiced it",
      remedy,
    )
  }
  const isFree = (held: HeldLine): boolean =>
    cents(held.amount) === Math.abs(cents(discountUnder(order, held)?.amount))
  if (lines.some((held) => taken(held) > (held.quantityBilled ?? 0) && !isFree(held))) {
    throw refusal(
      order.tranId,
      "closing the order would leave shipped goods unbilled",
      "Retry once they are invoiced.",
    )
  }
  if (order.status.id === "A")
    await api.update("salesOrder", order.id, { orderStatus: { id: "B" } })
  await api.update("salesOrder", order.id, {
    item: { items: lines.map(({ line }) => ({ line, isClosed: true })) },
  })
}
