import { z } from "@medusajs/framework/zod"
import { JobError, registerConnector } from "../../../src"

const KINDS = ["customer", "order", "payment", "invoice", "credit", "refund", "shipment"]
const STATUSES = { completed: "closed", canceled: "void", shipped: "out" }

/** A small ERP. It books blindly, so that only the flows can keep its books right. */
export class MemoryErp {
  key = "the-erp-key"
  /** Product ids by SKU. */
  products = { SHIRT: "p-shirt", MUG: "p-mug", BOOK: "p-book" }
  /** By product id, before any order. A product that is not listed keeps no stock. */
  onHand = {}
  /** Set aside for orders from other channels. */
  committedElsewhere = {}
  /** While false, a poll lists no product as changed, so only a full refresh reads its stock. */
  listsChangedStock = true
  locations = { Warehouse: "wh-1" }
  records = Object.fromEntries(KINDS.map((kind) => [kind, []]))
  /** Each accepted write, such as "order". */
  writes = []
  lookups = 0
  settled = []
  /** Called around each write, with its kind: to throw, to wait, or to change what is stored. */
  before = async (_kind, _write) => {}
  after = async (_kind, _record) => {}
  /** By a kit's product id, what one unit takes of each component. */
  kits = {}
  beforeStockRead = async () => {}
  /** Called when stock has been read and before the reading is returned. */
  onStockRead = async () => {}
  /** What each look between two polls was told. */
  looks = []

  add(kind, fields) {
    const number = `${kind.toUpperCase()}-${this.records[kind].length + 1}`
    const now = new Date()
    const record = { id: crypto.randomUUID(), number, created_at: now, changed_at: now, ...fields }
    this.records[kind].push(record)
    return record
  }

  order(storeId) {
    return this.records.order.find(({ document }) => document?.id === storeId)
  }

  /** The documents of one kind that an order has. */
  of(kind, storeId) {
    return this.records[kind]
      .map(({ document }) => document)
      .filter((document) => document?.order_id === storeId)
  }

  /** Each kind's amounts, oldest first. */
  books(storeId) {
    const amounts = (kind) => this.of(kind, storeId).map(({ total, amount }) => total ?? amount)
    return Object.fromEntries(
      ["payment", "invoice", "credit", "refund"].map((kind) => [kind, amounts(kind)]),
    )
  }

  ship(order, quantities, tracking = []) {
    const lines = Object.entries(quantities).map(([sku, quantity]) => {
      const product_id = this.products[sku]
      const line = order.lines?.find((one) => one.product_id === product_id)
      return { line_id: line?.id ?? null, product_id, quantity }
    })
    const numbers = tracking.map((number) => ({
      number,
      url: `https://track.example.test/${number}`,
    }))
    return this.add("shipment", {
      order_id: order.id,
      location_id: "wh-1",
      shipped_at: new Date().toISOString(),
      lines,
      tracking: numbers,
    })
  }

  setStatus(order, status) {
    Object.assign(order, { status, changed_at: new Date() })
  }

  available(product) {
    const takenBy = (id) => (id === product ? 1 : (this.kits[id]?.[product] ?? 0))
    const total = (records) =>
      records
        .flatMap(({ lines = [] }) => lines)
        .reduce((sum, { product_id, quantity }) => sum + quantity * takenBy(product_id), 0)
    const ordered = total(
      this.records.order.filter(
        ({ status, document }) => status !== "void" && document?.released !== false,
      ),
    )
    return this.onHand[product] - ordered - (this.committedElsewhere[product] ?? 0)
  }

  level(product_id) {
    if (product_id in this.onHand) return { product_id, available: this.available(product_id) }
    if (!this.kits[product_id]) return
    const components = Object.entries(this.kits[product_id]).map(([id, quantity]) => ({
      ...this.level(id),
      quantity,
    }))
    const kits = components.map(({ available, quantity }) => Math.floor(available / quantity))
    return { product_id, available: Math.min(...kits), components }
  }

  async save(kind, write, fields = {}) {
    const { document, remote } = write
    await this.before(kind, write)
    const known = this.records[kind].find((one) =>
      remote ? one.id === remote.id : one.document?.external_id === document.external_id,
    )
    const total = document.total ?? document.amount
    const record = Object.assign(known ?? this.add(kind, {}), {
      document,
      total,
      changed_at: new Date(),
      ...fields,
    })
    this.writes.push(kind)
    await this.after(kind, record)
    return {
      id: record.id,
      number: record.number,
      total: record.total,
      url: `https://erp.example.test/${record.id}`,
    }
  }
}

/** By the `account` of a connection's config. */
export const erps = new Map<string, MemoryErp>()

async function* onePage(items) {
  yield structuredClone(items)
}

registerConnector({
  name: "memory",
  label: "Memory ERP",
  config: z.object({
    account: z.string().meta({ title: "Account" }),
    api_key: z.string().meta({ title: "API key", secret: true }),
    can_ship: z.boolean().default(true),
    is_watched: z.boolean().default(false),
  }),
  concurrency: 4,
  connect({ config, mapped }) {
    const erp = () => {
      const found = erps.get(config.account)
      if (found.key === config.api_key) return found
      throw new JobError("authentication", `The key ${config.api_key} was refused`)
    }
    const lookup = (table, by) => ({
      async match(values) {
        erp().lookups++
        return values.map((value) =>
          [table()[value[by]] ?? []].flat().map((id) => ({ id, label: id })),
        )
      },
      search: async (text) =>
        Object.entries(table())
          .filter(([label]) => label.includes(text))
          .map(([label, id]) => ({ id, label })),
    })
    const finder =
      (kind) =>
      async ({ text, email, reference }) =>
        erp()
          .records[kind].filter((one) => {
            if (text) return [one.id, one.number].includes(text)
            return email
              ? (one.email ?? one.document.email).toLowerCase() === email.toLowerCase()
              : (one.reference ?? one.document?.reference) === reference
          })
          .map(({ id, number, total, currency_code, document, status }) => ({
            id,
            number,
            total,
            currency_code,
            external_id: document?.external_id,
            ...(status === "void" && { inactive: true }),
          }))
    const keeper = (kind) => ({
      save: (write) => erp().save(kind, write, { books: write.books }),
      find: finder(kind),
    })
    const changed = (kind, { since, order }, orderId) =>
      erp().records[kind].filter((one) =>
        order ? orderId(one) === order.id : one.changed_at >= since,
      )
    const linesOf = (lines) =>
      Promise.all(
        lines.map(async ({ id, product, quantity }) => ({
          id: `line-${id}`,
          line_id: `line-${id}`,
          product_id: await mapped("sku", product),
          quantity,
        })),
      )

    return {
      test: async () => void erp(),
      lookups: {
        sku: lookup(() => erp().products, "key"),
        location: lookup(() => erp().locations, "label"),
        status: lookup(() => STATUSES, "key"),
      },
      customers: { save: (write) => erp().save("customer", write), find: finder("customer") },
      orders: {
        find: finder("order"),
        async save(write) {
          const items = write.document.lines.filter(({ kind }) => kind === "item")
          const fields = {
            lines: await linesOf(items),
            customer_id: write.customer?.id,
            ...(write.document.status === "canceled" && { status: "void" }),
          }
          const saved = await erp().save("order", write, fields)
          return { ...saved, lines: Object.fromEntries(items.map(({ id }) => [id, `line-${id}`])) }
        },
      },
      payments: keeper("payment"),
      invoices: keeper("invoice"),
      credits: keeper("credit"),
      refunds: keeper("refund"),
      settle: async (books) => void erp().settled.push(books),
      created: ({ entity, since }) =>
        onePage(
          erp()
            .records[entity].filter(
              ({ document, created_at }) => document && new Date(created_at) >= since,
            )
            .map(({ id, number, total, status, document, created_at }) => ({
              id,
              number,
              total,
              currency_code: document.currency_code,
              state: { void: "canceled", draft: "draft" }[status] ?? "booked",
              external_id: document.external_id,
              reference: document.order_reference ?? document.reference,
              created_at: new Date(created_at).toISOString(),
            })),
        ),
      ...(config.is_watched && {
        watch: {
          seconds: 5,
          async hasChanges() {
            erp().looks.push(erp().records.shipment.length > 0)
            return erp().looks.at(-1)
          },
        },
      }),
      shipments: {
        list: (query) => onePage(changed("shipment", query, ({ order_id }) => order_id)),
        ...(config.can_ship && {
          async save(write) {
            const { document, order } = write
            return erp().save("shipment", write, {
              order_id: order.id,
              external_id: document.external_id,
              lines: await linesOf(document.lines),
              tracking: document.tracking,
            })
          },
        }),
      },
      statuses: {
        list: (query) =>
          onePage(
            changed("order", query, ({ id }) => id).map(({ id, status = "open" }) => ({
              order_id: id,
              status,
            })),
          ),
        async save({ document, order }) {
          erp().setStatus(
            erp().records.order.find(({ id }) => id === order.id),
            STATUSES[document.status],
          )
          erp().writes.push("status")
          return order
        },
      },
      stock: {
        changed: () =>
          onePage(
            Object.entries(erp().listsChangedStock ? erp().products : {}).map(
              ([sku, product_id]) => ({ sku, product_id }),
            ),
          ),
        async read({ product_ids }) {
          await erp().beforeStockRead()
          const levels = product_ids.flatMap((id) => erp().level(id) ?? [])
          await erp().onStockRead()
          return levels
        },
      },
    }
  },
})
