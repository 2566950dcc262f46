import { createHmac } from "node:crypto"
import { add, cents, clock, goodsOf, type Sale, saleOf } from "./sale"
import { type Answer, ShopServer } from "./server"

export const WOOCOMMERCE_STATUSES: Record<string, string> = {
  draft: "checkout-draft",
  unpaid: "on-hold",
  paid: "processing",
  canceled: "cancelled",
}

interface Order extends Sale {
  id: number
  status: string
  modified: Date
  paid_at?: Date
  completed_at?: Date
  refunds: { id: number; amount: number; at: Date; quantities: Record<string, number> }[]
  /** Laid over the reply, for what no sale describes. */
  raw?: object
}

type Changes = Partial<Sale & Pick<Order, "raw" | "status">> & {
  /** When the change is stamped; `null` leaves the date. */
  at?: Date | null
}

const ROUTE = /^\/wp-json\/wc\/v3\/orders(?:\/(\d+)(\/refunds)?)?$/
const UNLISTED = ["trash", "checkout-draft"]
const TAX_ID = 4

const secondOf = (at: Date): number => Math.floor(+at / 1000)
const gmt = (at?: Date): string | null => (at ? clock(at) : null)
const escape = (text: string): string =>
  encodeURIComponent(text).replace(
    /[!'()*]/g,
    (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`,
  )

function failure(status: number, code: string, message: string): Answer {
  return { status, body: { code, message, data: { status } } }
}

/** A simulator of WooCommerce's REST API v3 over plain HTTP, as far as an import reads it. */
export class WooCommerceShop extends ShopServer {
  readonly key = `ck_${crypto.randomUUID().replaceAll("-", "")}`
  readonly secret = `cs_${crypto.randomUUID().replaceAll("-", "")}`
  readonly orders = new Map<number, Order>()
  /** The site's time, in minutes ahead of UTC. */
  offset = 120
  pricesIncludeTax = false
  private readonly nonces = new Set<string>()
  private lastId = 0

  get config(): object {
    return { url: this.url, consumer_key: this.key, consumer_secret: this.secret }
  }

  place({ status = "paid", ...given }: Changes = {}): number {
    const id = ++this.lastId
    const sale = saleOf(given, new Date())
    this.orders.set(id, { ...sale, id, status, modified: sale.placed_at, refunds: [] })
    this.change(id, { status, at: given.at ?? sale.placed_at })
    return id
  }

  change(id: number, { status, at = new Date(), ...changes }: Changes): void {
    const order = Object.assign(this.orders.get(id)!, changes)
    if (at) order.modified = at
    if (!status) return
    order.status = WOOCOMMERCE_STATUSES[status] ?? status
    const onDelivery = order.payment_method === "cod" && status === "paid"
    if (["paid", "completed", "refunded"].includes(status) && !onDelivery)
      order.paid_at ??= order.modified
    if (status === "completed") order.completed_at ??= order.modified
    const kept = this.totalsOf(id).total - add(order.refunds.map(({ amount }) => amount))
    if (status === "refunded" && cents(kept)) this.refund(id, cents(kept), order.modified)
  }

  /** Of an amount alone, unless `quantities` names SKUs. It leaves the status, lines and total. */
  refund(
    id: number,
    amount: number,
    at = new Date(),
    quantities: Record<string, number> = {},
  ): void {
    const order = this.orders.get(id)!
    order.refunds.push({ id: ++this.lastId, amount, at, quantities })
    order.modified = at
  }

  /** Each line's tax is rounded by itself, which is WooCommerce's default. */
  totalsOf(id: number): { total: number; tax: number } {
    const order = this.orders.get(id)!
    const nets = [...this.netsOf(order), order.shipping ?? 0]
    const tax = cents(add(nets.map((net) => cents((net * order.tax_rate) / 100))))
    return { total: cents(add(nets) + tax + order.fee), tax }
  }

  protected answer(url: URL): Answer {
    const [matched, id, refunds] = ROUTE.exec(url.pathname) ?? []
    if (!matched) return failure(404, "rest_no_route", "No route was found.")
    // Over plain HTTP a Basic login counts for nothing.
    if (!this.isSigned(url))
      return failure(401, "woocommerce_rest_cannot_view", "Sorry, you cannot list resources.")
    const digits = Number(url.searchParams.get("dp") ?? 2)
    if (!id) return this.list(url, digits)
    const order = this.orders.get(Number(id))
    if (!order) return failure(404, "woocommerce_rest_shop_order_invalid_id", "Invalid ID.")
    if (!refunds) return { body: this.present(order, digits) }
    return {
      body: order.refunds.toReversed().map(({ id, amount, at, quantities }) => {
        const line_items = Object.entries(quantities).map(([sku, quantity]) => {
          return { name: `${sku} &amp; co`, sku, quantity: -quantity }
        })
        return { id, amount: amount.toFixed(digits), date_created_gmt: gmt(at), line_items }
      }),
    }
  }

  private isSigned({ origin, pathname, searchParams }: URL): boolean {
    const { oauth_signature, ...signed } = Object.fromEntries(searchParams)
    const pairs = Object.keys(signed)
      .sort()
      .map((name) => `${escape(name)}=${escape(signed[name])}`)
    const text = ["GET", origin + pathname, pairs.join("&")].map(escape).join("&")
    const expected = createHmac("sha256", `${this.secret}&`).update(text).digest("base64")
    const isNew = !this.nonces.has(signed.oauth_nonce)
    this.nonces.add(signed.oauth_nonce)
    return isNew && signed.oauth_consumer_key === this.key && oauth_signature === expected
  }

  /** A bound with a zone is shifted into the site's time even when it is then compared with UTC. */
  private bound(query: URLSearchParams, name: string): number | undefined {
    const text = query.get(name)
    if (!text) return undefined
    const zoned = /T.*[Z+-]/.test(text)
    const spelled = secondOf(new Date(zoned ? text : `${text}Z`)) + (zoned ? this.offset * 60 : 0)
    return query.get("dates_are_gmt") === "true" ? spelled : spelled - this.offset * 60
  }

  private list(url: URL, digits: number): Answer {
    const query = url.searchParams
    const [size, page] = [Number(query.get("per_page") ?? 10), Number(query.get("page") ?? 1)]
    if (size > 100) return failure(400, "rest_invalid_param", "Invalid parameter(s): per_page")
    const after = this.bound(query, "modified_after") ?? -Infinity
    const before = this.bound(query, "modified_before") ?? Infinity
    const sign = query.get("order") === "asc" ? 1 : -1
    const rank = ({ id, modified, placed_at }: Order): number =>
      ({ id, modified: secondOf(modified) })[query.get("orderby") ?? ""] ?? secondOf(placed_at)
    const found = [...this.orders.values()]
      .filter(({ status }) => !UNLISTED.includes(status))
      .filter(({ modified }) => secondOf(modified) > after && secondOf(modified) < before)
      // Ties come in no order that can be relied on.
      .sort(
        (a, b) => sign * (rank(a) - rank(b)) || (this.requests.length % 2 ? 1 : -1) * (a.id - b.id),
      )
    const pages = Math.ceil(found.length / size)
    const next = new URL(url)
    next.searchParams.set("page", String(page + 1))
    return {
      headers: {
        "x-wp-total": String(found.length),
        "x-wp-totalpages": String(pages),
        ...(page < pages && { link: `<${next}>; rel="next"` }),
      },
      body: found.slice((page - 1) * size, page * size).map((one) => this.present(one, digits)),
    }
  }

  private netsOf(order: Order): number[] {
    const kept = 1 - order.coupon / goodsOf(order)
    const nets = order.items.map(({ price, quantity }) => price * quantity * kept)
    return this.pricesIncludeTax ? nets : nets.map(cents)
  }

  private present(order: Order, digits: number): object {
    const { id, shipping, fee, tax_rate } = order
    const money = (amount: number): string => amount.toFixed(digits)
    const charge = (net: number, rate = tax_rate): object => ({
      total: money(net),
      total_tax: money(cents((net * rate) / 100)),
      taxes: [{ id: TAX_ID, total: rate ? money((net * rate) / 100) : "" }],
    })
    const { total, tax } = this.totalsOf(id)
    const nets = this.netsOf(order)
    return {
      id,
      number: String(id),
      status: order.status,
      currency: order.currency,
      prices_include_tax: this.pricesIncludeTax,
      date_created: clock(order.placed_at, this.offset),
      date_created_gmt: gmt(order.placed_at),
      date_modified: clock(order.modified, this.offset),
      date_modified_gmt: gmt(order.modified),
      date_paid_gmt: gmt(order.paid_at),
      date_completed_gmt: gmt(order.completed_at),
      customer_id: 0,
      billing: { ...address(order.billing_street), email: order.email, phone: "555-0100" },
      shipping: address(order.shipping_street),
      payment_method: order.payment_method,
      transaction_id: order.paid_at ? `txn_${id}` : "",
      total: money(total),
      total_tax: money(tax),
      line_items: order.items.map(({ sku, name, price, quantity, variation_id = 0 }, index) => ({
        name: name ?? (sku === "GONE" ? sku : `${sku} &amp; co`),
        sku: sku === "GONE" ? null : sku,
        variation_id,
        quantity,
        price: nets[index] / quantity,
        subtotal: money(price * quantity),
        ...charge(nets[index]),
      })),
      shipping_lines:
        shipping === null
          ? []
          : [{ method_id: "flat_rate", method_title: "Standard", ...charge(shipping) }],
      fee_lines: fee ? [{ name: "Handling Fee", ...charge(fee, 0) }] : [],
      coupon_lines: order.coupon ? [{ code: "SAVE", discount: money(order.coupon) }] : [],
      tax_lines: tax ? [{ rate_id: TAX_ID, rate_code: "US-NY-TAX-1", rate_percent: tax_rate }] : [],
      refunds: order.refunds.map(({ id, amount }) => ({
        id,
        reason: "Goodwill",
        total: money(-amount),
      })),
      ...order.raw,
    }
  }
}

function address(street: string): object {
  const fields = {
    first_name: "Ada",
    last_name: "O'Hara",
    address_1: street,
    city: "New York",
    state: "NY",
    postcode: "10001",
    country: "US",
  }
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, street && value]))
}
