import type { Booking, MappingKind } from "../../connectors/contract"
import type { OrderDocument, StoreValue } from "../../connectors/documents"
import { readOrders } from "../../medusa/read/orders"
import { readSalesRegions } from "../../medusa/read/readiness"
import { searchValues } from "../../medusa/read/values"
import { invalid } from "../../modules/queue/validate"
import type { Preview } from "../../types/readiness"
import type { Fix } from "../../types/sync"
import type { Session } from "../connections/session"
import { orderDocument } from "../orders/document"
import { refusalOf } from "./gaps"
import { sampleDocument, sampleItem, sampleLine } from "./sample"

async function documentOfOrder(session: Session, id: string): Promise<OrderDocument> {
  const { sync, connection } = session
  const [order] = await readOrders(sync.db, [id])
  if (!order) throw invalid(`The store has no order ${id}`)
  const [record] = await sync.ledger.find([
    { connection_id: connection.id, entity: "order", local_id: id },
  ])
  return orderDocument(session, order, record)
}

/** A sample order at the usual rate of the region's first country. */
async function documentForRegion(session: Session, id: string): Promise<OrderDocument> {
  const region = (await readSalesRegions(session.sync.db)).find((one) => one.id === id)
  if (!region) throw invalid(`The store has no region ${id}`)
  const item = await sampleItem(session)
  if (!item) throw invalid("The store has no product to put on a sample order")
  const shipping = await searchValues(session.sync.db, "shipping_method", "", 1)
  const lines = [item, ...shipping.map((method) => sampleLine("shipping", method))]
  const taxes = region.countries
    .slice(0, 1)
    .flatMap(({ code, rate }) => (rate === null ? [] : { code: code ?? "", rate: String(rate) }))
  return sampleDocument(
    session,
    region,
    lines.map((line) => ({ ...line, taxes })),
  )
}

/** The remote's name for what a value is mapped to or matches. */
async function nameOf(
  { mapper, sync, connection }: Session,
  kind: MappingKind,
  value: StoreValue,
): Promise<string | null> {
  if (!(await mapper.mappedIfAny(kind, value))) return null
  const [match] = await sync.mappings.find(connection.id, kind, [value.key], { withMatches: true })
  return (match ?? (await mapper.mapping(kind, value)))?.remote_label ?? null
}

/** For a remote that cannot say more than its mappings do. */
async function bookingByMappings(session: Session, document: OrderDocument): Promise<Booking> {
  const { remote, mapper } = session
  const items = remote.lookups?.sku ? document.lines.filter(({ kind }) => kind === "item") : []
  await (remote.orders?.check?.(document) ??
    Promise.all(items.map(({ product }) => mapper.mapped("sku", product))))
  const lines = document.lines.map(async (line) => {
    const taxes = await Promise.all(line.taxes.map((tax) => nameOf(session, "tax", tax)))
    const product = await nameOf(
      session,
      line.kind === "item" ? "sku" : "shipping_method",
      line.product,
    )
    const named = taxes.filter((name) => name !== null)
    return { ...line, booked: { product, taxes: named.length ? named : null, account: null } }
  })
  return { facts: [], lines: await Promise.all(lines) }
}

/** What the remote would book for an order, or for a sample order from a region. It writes nothing there. */
export async function previewOrder(
  session: Session,
  { order_id, region_id = "" }: { order_id?: string; region_id?: string },
): Promise<Preview> {
  const { orders } = session.remote
  if (!orders) throw invalid(`${session.connection.name} takes no orders`)
  const document = await (order_id
    ? documentOfOrder(session, order_id)
    : documentForRegion(session, region_id))
  const asking = orders.preview?.(document) ?? bookingByMappings(session, document)
  const failure = await refusalOf(asking)
  const unknown = { product: null, taxes: null, account: null }
  const { facts, lines } = failure
    ? { facts: [], lines: document.lines.map((line) => ({ ...line, booked: unknown })) }
    : await asking
  const { currency_code, total, tax_total, released = true } = document
  return {
    currency_code,
    total,
    tax_total,
    released,
    facts,
    lines: lines.map((line) => ({
      id: line.id,
      title: line.title,
      quantity: line.quantity,
      net_total: line.net_total,
      tax_total: line.tax_total,
      ...line.booked,
    })),
    problem: failure
      ? {
          message: failure.message,
          remedy: failure.remedy ?? null,
          fix: (failure.details?.fix as Fix) ?? null,
        }
      : null,
  }
}
