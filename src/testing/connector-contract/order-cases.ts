import assert from "node:assert/strict"
import type { RemoteRecord } from "../../connectors/contract"
import type { OrderDocument } from "../../connectors/documents"
import { collect } from "../../connectors/pages"
import { JobError } from "../../modules/queue/job-error"
import { assertFails, assertTotals, writeOf, type Bench } from "./bench"
import type { Case } from "./types"

async function assertOneOrder(
  bench: Bench,
  order: OrderDocument,
  record: RemoteRecord,
): Promise<void> {
  assertTotals(record, order)
  const found = await bench.remote.orders!.find?.({ id: order.id, reference: order.reference })
  if (found) assert.equal(found.map(({ id }) => id).join(), record.id)
  const canceled = order.status === "canceled"
  const orders = [{ total: Number(order.total), tax: Number(order.tax_total), canceled }]
  const goods = canceled ? [] : order.lines.filter(({ kind }) => kind === "item")
  const to_ship = Object.fromEntries(goods.map(({ sku, quantity }) => [sku, quantity]))
  await bench.assertBooks(order, { orders, to_ship })
}

export const orderCases: Case[] = [
  {
    name: "creates an order once and to the cent, whichever reply is lost",
    applies: (remote) => remote.orders,
    run: (bench) =>
      bench.losingEachReply(async () => {
        const { document, customer } = await bench.draftOrder()
        const write = { ...writeOf(document), customer }
        return {
          save: (remote) => remote.orders!.save(write),
          check: (record) => assertOneOrder(bench, document, record),
        }
      }),
  },
  {
    name: "creates an order once when a retry overtakes an attempt that timed out",
    applies: (remote) => remote.orders,
    async run(bench) {
      const { document, customer } = await bench.draftOrder()
      const write = { ...writeOf(document), customer }
      const save = (): Promise<RemoteRecord> => bench.remote.orders!.save(write)
      for (const outcome of await Promise.allSettled([save(), save()])) {
        if (outcome.status === "rejected" && !JobError.is(outcome.reason)) throw outcome.reason
      }
      await assertOneOrder(bench, document, await save())
    },
  },
  {
    name: "changes, removes and adds lines without doubling any, whichever reply is lost",
    applies: (remote) => remote.orders?.find,
    run: (bench) =>
      bench.losingEachReply(async () => {
        const { samples } = bench
        const { document: before, record, customer } = await bench.placeOrder()
        const [kept, , shipping] = before.lines
        const changed = { ...samples.line(kept.sku, 2, 1999), id: kept.id }
        const added = samples.line(samples.skus[1], 4, 777)
        const document = { ...before, ...samples.withLines([changed, added, shipping]) }
        const write = { ...writeOf(document, record, before), customer }
        return {
          save: (remote) => remote.orders!.save(write),
          async check(edited) {
            assert.equal(edited.id, record.id)
            assert.equal(edited.lines?.[kept.id], record.lines?.[kept.id])
            if (record.lines) assert.ok(edited.lines?.[added.id], "The new line has no id")
            await assertOneOrder(bench, document, edited)
          },
        }
      }),
  },
  {
    name: "cancels an order, twice over, and one that it has yet to create",
    applies: (remote) => remote.orders,
    async run(bench) {
      const placed = await bench.placeOrder()
      for (const { document, customer, record } of [
        placed,
        { ...(await bench.draftOrder()), record: null },
      ]) {
        const canceled = { ...document, status: "canceled" }
        const write = { ...writeOf(canceled, record, record && document), customer }
        await bench.remote.orders!.save(write)
        await assertOneOrder(bench, canceled, await bench.remote.orders!.save(write))
      }
    },
  },
  {
    name: "finds an order by the id or number that a person types",
    applies: (remote) => remote.orders?.find,
    async run(bench) {
      const { record } = await bench.placeOrder()
      for (const text of [record.id, record.number ?? record.id]) {
        assert.ok((await bench.remote.orders!.find!({ text })).some(({ id }) => id === record.id))
      }
      assert.equal((await bench.remote.orders!.find!({ text: `%' OR '1'='1` })).length, 0)
    },
  },
  {
    name: "refuses an order with an unknown SKU, and leaves nothing of it behind",
    applies: (remote) => remote.orders && remote.lookups?.sku,
    async run(bench) {
      const { document: order, customer } = await bench.draftOrder()
      const lines = [...order.lines, bench.samples.line("NO-SUCH-SKU", 1, 100)]
      const document = { ...order, ...bench.samples.withLines(lines) }
      await assertFails(bench.remote.orders!.save({ ...writeOf(document), customer }), "validation")
      const found = await bench.remote.orders!.find?.({ id: order.id, reference: order.reference })
      assert.equal(found?.length ?? 0, 0)
      await bench.assertBooks(order, { orders: [] })
    },
  },
  {
    name: "lists a cancelled order under the status that stands for it",
    applies: (remote) => remote.orders && remote.statuses?.list,
    async run(bench) {
      const { remote } = bench
      const since = new Date(Date.now() - 60_000)
      const { document, record, customer } = await bench.placeOrder()
      const canceled = { ...document, status: "canceled" }
      await remote.orders!.save({ ...writeOf(canceled, record, document), customer })
      const matches = await remote.lookups?.status?.match([{ key: "canceled", label: "Canceled" }])
      const status =
        bench.options.mappings?.().status?.canceled ?? matches?.[0][0]?.id ?? "canceled"
      for (const query of [{ since }, { order: record }]) {
        const listed = await collect(remote.statuses!.list!(query))
        assert.equal(listed.findLast(({ order_id }) => order_id === record.id)?.status, status)
      }
    },
  },
  {
    name: "takes a status, whichever reply is lost",
    applies: (remote, { mappings }) =>
      remote.orders &&
      remote.statuses?.save &&
      (!remote.lookups?.status || mappings?.().status?.completed),
    run: (bench) =>
      bench.losingEachReply(async () => {
        const { document, record: order } = await bench.placeOrder()
        const status = {
          ...bench.samples.ofOrder("status", document),
          status: "completed" as const,
        }
        const write = { ...writeOf(status), order }
        return {
          save: (remote) => remote.statuses!.save!(write),
          async check() {
            const pages = bench.remote.statuses!.list?.({ order })
            const expected = bench.options.mappings?.().status?.completed ?? "completed"
            if (pages) assert.equal((await collect(pages)).at(-1)?.status, expected)
          },
        }
      }),
  },
]
