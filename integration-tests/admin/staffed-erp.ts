import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"
import type { HeldBill, Holdings } from "../../src/connectors/holdings"

type Kind = "payments" | "invoices" | "credits" | "refunds"

interface Entry extends Holdings {
  reference: string
  external_id?: string
}

/** The least of an ERP that staff work in too. A test does their work by changing its orders. */
export class StaffedErp {
  url = ""
  private readonly orders: Entry[] = []
  private lastId = 7000
  private readonly server = createServer(async (request, response) => {
    const { method, args } = JSON.parse(await text(request))
    response.end(JSON.stringify(this[method](...args)))
  })

  async listen() {
    await once(this.server.listen(0, "127.0.0.1"), "listening")
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`
  }

  close() {
    this.server.close().closeAllConnections()
  }

  /** Its orders under the number of one of the store's. */
  ordersOf({ display_id }: { display_id?: number }) {
    return this.orders.filter(({ reference }) => reference === String(display_id))
  }

  enterOrder(reference: string, total: string, external_id?: string) {
    const order = { ...this.identify("S"), total, currency_code: "usd", lines: [] }
    const documents = { payments: [], refunds: [], invoices: [], credits: [], returns: [] }
    const entry: Entry = { reference, external_id, order, ...documents }
    this.orders.push(entry)
    return entry
  }

  enter(entry: Entry, kind: Kind, fields: Partial<HeldBill> & { total: string }) {
    const document = {
      ...this.identify(kind.slice(0, 3).toUpperCase()),
      currency_code: "usd",
      created_at: new Date().toISOString(),
      tax_total: "0.00",
      lines: [],
      ...fields,
    }
    entry[kind].push(document)
    return document
  }

  // The connector calls the rest.

  orderIds() {
    return this.orders.map(({ order }) => order.id)
  }

  read(wanted: { id: string }[]) {
    return this.orders.filter(({ order }) => wanted.some(({ id }) => id === order.id))
  }

  find(query: { text?: string; reference?: string }) {
    return this.orders
      .filter(
        ({ order, reference }) => order.number === query.text || reference === query.reference,
      )
      .map(({ order, external_id }) => ({ ...order, lines: undefined, external_id }))
  }

  save({ reference, external_id, total, lines }, id: string | null) {
    const [{ order } = this.enterOrder(reference, total, external_id)] = id
      ? this.read([{ id }])
      : []
    order.total = total
    order.lines = lines
      .filter(({ kind }) => kind === "item")
      .map((line) => ({
        ...line,
        product: { id: line.sku, sku: line.sku, name: line.title },
        shipped: 0,
      }))
    return { ...order, lines: Object.fromEntries(order.lines.map((line) => [line.id, line.id])) }
  }

  book(id: string, kind: Kind, { external_id, amount, total = amount, tax_total }) {
    const booked = this.enter(this.read([{ id }])[0], kind, { external_id, total, tax_total })
    return { ...booked, lines: undefined }
  }

  /** An id is nothing like its number, so that a page which shows one is found out. */
  private identify(prefix: string) {
    const id = `row-${++this.lastId}`
    return { id, number: `${prefix}${this.lastId - 6900}`, url: `https://erp.example.test/${id}` }
  }
}
