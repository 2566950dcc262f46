import { randomUUID } from "node:crypto"
import { isDeepStrictEqual } from "node:util"
import { startReceiver, type Message } from "../../demo/receiver"
import { startProxy } from "../../scripts/proxy"
import { Books, bySku, cents, type Sale } from "../check/books"
import type { Context } from "../context"
import type { Remote } from "./remote"

interface OrderData extends Record<"currency_code" | "status" | "total" | "tax_total", string> {
  items: { sku: string; quantity: number }[]
}

export interface WebhookRemote extends Remote {
  /** How many deliveries had the id of an earlier one. */
  repeats(): number
  /** What its staff do after a restore: strike out what came `since` then about these ids. */
  setAside(ids: Set<string>, since: string): void
}

/**
 * A receiver that does as Standard Webhooks says: it ignores an id that it has seen. A plain
 * subscriber sends the present state for each event, so its updates may well say the same twice.
 */
export async function openWebhook(
  { onClose }: Context,
  updatesMustDiffer: boolean,
): Promise<WebhookRemote> {
  const receiver = await startReceiver()
  onClose(receiver.close)
  const proxy = await startProxy(new URL(receiver.url).origin)
  onClose(proxy.close)
  const newKey = (): string => `Bearer ${randomUUID()}`
  let authorization = newKey()
  receiver.reply = ({ headers }) => (headers.authorization === authorization ? 200 : 401)
  const messages = (): Message[] =>
    [...Map.groupBy(receiver.accepted, ({ id }) => id).values()].map(([first]) => first)
  let isSetAside: (message: Message) => boolean = () => false

  return {
    name: "Webhook",
    connector: "webhook",
    proxy,
    config: { url: proxy.url, secret: receiver.secret, authorization },
    isWrite: () => true,
    expireKey: async () => void (authorization = newKey()),
    issueKey: async () => ({ authorization }),
    repeats: () => receiver.accepted.length - messages().length,
    setAside(ids, since) {
      isSetAside = ({ data, timestamp }) => ids.has(String(data.id)) && timestamp >= since
    },

    async read() {
      const books = new Books(false)
      const created = new Set<unknown>()
      const latest = new Map<unknown, Message["data"]>()
      for (const { type, data } of messages().filter((message) => !isSetAside(message))) {
        if (type.startsWith("order.")) {
          const { sales } = books.of(String(data.reference))
          // A repeat under a new id counts as a second order. Any other update carries the whole
          // order, so it also makes up for a creation that was lost.
          const isRepeat =
            type === "order.created"
              ? created.has(data.id)
              : updatesMustDiffer && isDeepStrictEqual(data, latest.get(data.id))
          if (!isRepeat) sales.pop()
          latest.set(data.id, data)
          if (type === "order.created") created.add(data.id)
          sales.push(saleOf(data as unknown as OrderData))
        } else if (type === "payment.created" || type === "refund.created") {
          const { payments, refunds } = books.of(String(data.order_reference))
          const list = type === "payment.created" ? payments : refunds
          list.push(cents(data.amount as string))
        }
      }
      return books
    },

    async plant({ lost, doubled, wrong }) {
      const about = (reference: string): Message[] =>
        messages().filter((one) => one.data.reference === reference && !isSetAside(one))
      const { data } = about(wrong).at(-1)!
      data.total = (Number(data.total) + 0.01).toFixed(2)
      receiver.accepted = [
        ...receiver.accepted.filter((message) => message.data.reference !== lost),
        { ...about(doubled)[0], id: randomUUID() },
      ]
    },
  }
}

function saleOf({ currency_code, total, tax_total, items, status }: OrderData): Sale {
  return {
    currency: currency_code,
    total: cents(total),
    tax: cents(tax_total),
    quantities: bySku(items.map(({ sku, quantity }) => [sku, quantity])),
    canceled: status === "canceled",
  }
}
