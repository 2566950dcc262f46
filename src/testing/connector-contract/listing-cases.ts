import assert from "node:assert/strict"
import type { CreatedRecord } from "../../connectors/created"
import type { ListedEntity, ListedRecord, ListingQuery } from "../../connectors/listing"
import { assertFails, type Bench, type PlacedOrder, writeOf } from "./bench"
import type { Case } from "./types"

const day = (offset: number): string =>
  new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10)

/** Asks for the order's records by its name alone, unless `query` says otherwise. */
async function list(
  { remote }: Bench,
  entity: ListedEntity,
  { document: { id, reference }, record }: PlacedOrder,
  query: Partial<ListingQuery> = {},
): Promise<ListedRecord[]> {
  const orders = [{ id, reference, remote: record }]
  return remote.list!({ entity, ids: [], orders, since: day(-400), ...query })
}

function assertListed(
  listed: Pick<ListedRecord, "id" | "total">[],
  expected: [id: string, total: string][],
): void {
  const spell = (pairs: string[][]): string =>
    pairs
      .map(([id, total]) => `${id} for ${Number(total)}`)
      .sort()
      .join(", ")
  assert.equal(spell(listed.map(({ id, total }) => [id, total])), spell(expected))
}

export const listingCases: Case[] = [
  {
    name: "lists an order once, by its id or its reference, and no other",
    applies: (remote) => remote.orders && remote.list,
    async run(bench) {
      const [order, other] = [await bench.placeOrder(), await bench.placeOrder()]
      const { document, record } = order
      const ids = [record.id]
      for (const query of [{}, { ids }, { ids, orders: [], since: day(3) }])
        assertListed(await list(bench, "order", order, query), [[record.id, document.total]])

      const [{ state, currency_code, order_id }] = await list(bench, "order", order)
      assert.equal(
        [state, currency_code, order_id].join(),
        ["booked", document.currency_code, document.id].join(),
      )
      assertListed(await list(bench, "order", order, { since: day(3) }), [])
      assertListed(await list(bench, "order", other, { orders: [], ids: ["999999999"] }), [])
    },
  },
  {
    name: "lists a second order under the same reference, and tells that it is cancelled",
    applies: (remote) => remote.orders && remote.list,
    async run(bench) {
      const order = await bench.placeOrder()
      const { document, customer } = await bench.draftOrder()
      const copy = { ...document, reference: order.document.reference, status: "canceled" }
      const { id } = await bench.remote.orders!.save({ ...writeOf(copy), customer })
      const listed = await list(bench, "order", order)
      assertListed(listed, [
        [order.record.id, order.document.total],
        [id, copy.total],
      ])
      assert.match(listed.find((one) => one.id === id)!.state, /^(canceled|closed)$/)
    },
  },
  {
    name: "lists an order's payments and refunds apart, as amounts above zero",
    applies: (remote) => remote.orders && remote.payments && remote.refunds && remote.list,
    async run(bench) {
      const { remote, samples } = bench
      const order = await bench.placeOrder()
      const { document, books } = order
      for (const [entity, kind, amount] of [
        ["payment", "payments", document.total],
        ["refund", "refunds", "4.59"],
      ] as const) {
        const cash = writeOf(samples.cash(document, amount))
        const record = await remote[kind]!.save({ ...cash, books })
        books[kind].push(record)
        const byId = await list(bench, entity, order, { ids: [record.id], orders: [] })
        assertListed(byId, [[record.id, amount]])
        assert.equal(byId[0].state, "booked")
        // Only a remote without holdings is asked for them by their order.
        if (remote.holdings) continue
        const listed = await list(bench, entity, order)
        assertListed(listed, [[record.id, amount]])
        assert.equal(`${listed[0].state} ${listed[0].order_id}`, `booked ${document.id}`)
      }
      if (!remote.holdings) assert.equal((await list(bench, "payment", order)).length, 1)
    },
  },
  {
    name: "lists what it has created since a time, with the external id and the order's number",
    applies: (remote) => remote.orders && remote.created,
    async run(bench) {
      const { remote, samples } = bench
      const { document, record, books } = await bench.placeOrder()
      const saved: [ListedEntity, string, string, string][] = [
        ["order", record.id, document.external_id, document.total],
      ]
      for (const [entity, kind, amount] of [
        ["payment", "payments", document.total],
        ["refund", "refunds", "4.59"],
      ] as const) {
        const cash = samples.cash(document, amount)
        const made = await remote[kind]?.save({ ...writeOf(cash), books })
        if (!made) break
        books[kind].push(made)
        saved.push([entity, made.id, cash.external_id, amount])
      }
      for (const [entity, id, external_id, total] of saved) {
        const createdSince = async (minutes: number): Promise<CreatedRecord[]> => {
          const since = new Date(Date.now() + minutes * 60_000)
          const pages = []
          for await (const page of remote.created!({ entity, since })) pages.push(page)
          return pages.flat().filter((one) => one.external_id === external_id)
        }
        const listed = await createdSince(-10)
        assertListed(listed, [[id, total]])
        assert.equal(listed[0].reference, document.reference)
        assertListed(await createdSince(10), [])
      }
    },
  },
  {
    name: "checks an order as it would on saving it, and writes nothing",
    applies: (remote) => remote.orders?.check && remote.lookups?.sku,
    async run(bench) {
      const { document } = await bench.draftOrder()
      await bench.remote.orders!.check!(document)
      const lines = [...document.lines, bench.samples.line("NO-SUCH-SKU", 1, 100)]
      const unknown = { ...document, ...bench.samples.withLines(lines) }
      await assertFails(bench.remote.orders!.check!(unknown), "validation")
      await bench.assertBooks(document, { orders: [] })
    },
  },
]
