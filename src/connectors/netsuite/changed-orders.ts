import type { Pages } from "../contract"
import type { NetSuiteApi } from "./api"
import { Graph, type Header } from "./graph"
import { isOursAndLoose, referenceOf } from "./ownership"
import { changedSince, marks } from "./queries"

const TYPES =
  "'SalesOrd', 'ItemShip', 'CustInvc', 'CustCred', 'CustDep', 'DepAppl', 'CustPymt', 'CustRfnd', 'RtnAuth', 'ItemRcpt'"

/** The orders that stand behind the transactions that have changed. */
export async function* changedOrders(api: NetSuiteApi, since: Date): Pages<string> {
  const [condition, params] = changedSince("t.lastmodifieddate", since)
  // Goods from vendors have item receipts too.
  const sql = `SELECT t.id, t.type FROM transaction t WHERE t.type IN (${TYPES}) AND ${condition}
    AND (t.type <> 'ItemRcpt' OR EXISTS (SELECT 1 FROM customer c WHERE c.id = t.entity))`
  for await (const rows of api.pages<"type">(sql, params, "t.id")) {
    const { orders = [], others = [] } = Object.groupBy(rows, ({ type }) =>
      type === "SalesOrd" ? "orders" : "others",
    )
    const behind = await ordersBehind(
      api,
      others.map(({ id }) => id),
    )
    yield [...new Set([...orders.map(({ id }) => id), ...behind])]
  }
}

async function ordersBehind(api: NetSuiteApi, changed: string[]): Promise<string[]> {
  const graph = new Graph(api)
  const reached = new Set(changed)
  const isOrder = (id: string): boolean => graph.typeOf(id) === "SalesOrd"
  for (let step = changed; await graph.visit(step);) {
    step = step
      .flatMap((id) => stepBack(graph, id))
      .filter((id) => !reached.has(id) && reached.add(id))
    step = step.filter((id) => !isOrder(id))
  }
  // What we made from nothing names its order only by the store's number.
  const loose = [...reached].flatMap((id) => graph.headers.get(id) ?? []).filter(isOursAndLoose)
  const named = await graph.read(
    [...new Set(loose.flatMap((one) => referenceOf(one) ?? []))],
    (some) => [
      `t.type = 'SalesOrd' AND (t.otherrefnum IN (${marks(some)}) OR t.otherrefnum IN (${marks(some)}))`,
      [...some, ...some.map((reference) => `#${reference}`)],
    ],
  )
  const isNamed = (order: Header): boolean => loose.some(({ entity }) => entity === order.entity)
  return [...[...reached].filter(isOrder), ...named.filter(isNamed).map(({ id }) => id)]
}

/** Towards the order: what a transaction was made from, the invoices that it pays, and what a refund pays out. */
function stepBack(graph: Graph, id: string): string[] {
  const isRefund = graph.typeOf(id) === "CustRfnd"
  const matched = graph
    .matchesOf(id)
    .filter((other) => isRefund || graph.typeOf(other.id) === "CustInvc")
  return [graph.sourceOf(id) ?? [], matched.map((other) => other.id)].flat()
}
