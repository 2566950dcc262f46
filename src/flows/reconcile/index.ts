import type { MedusaContainer } from "@medusajs/framework/types"
import { invalid } from "../../modules/queue/validate"
import type { Period, ReconcileBody, Reconciliation } from "../../types/reports"
import { findReport, type ReportQuery, saveFindings } from "../reports/findings"
import { countOrders, type OrderPlace, type OrderSet } from "../../medusa/read/periods"
import { nextOrders } from "../reports/orders"
import { describePeriod, periodOf } from "../reports/period"
import { scopeOf } from "../orders/scope"
import { openSession, sessionFor } from "../connections/session"
import { type BulkTask, startTask, type TaskKind } from "../batches"
import { findingsOf } from "./judge"
import { pairWithRemote } from "./pair"
import { Totals } from "./totals"

export const RECONCILE = "reconcile.period"
export const RECONCILE_NIGHTLY = "reconcile.recent"
/** Going live starts it, and `flows/restore` does its work. */
export const RECONCILE_RESTORE = "reconcile.restore"

const PAGE_SIZE = 100

export type ReconciliationSummary = Pick<Reconciliation, "totals" | "compared_with">

interface Cursor extends ReconciliationSummary {
  set: OrderSet
  after: OrderPlace | null
}

export const reconciliation: Omit<TaskKind<Period, Cursor>, "name" | "label"> = {
  title: ({ params }, { name }) => `Reconcile "${name}" for ${describePeriod(params)}`,

  async step({ task, connection, container, ...context }) {
    const session = openSession(container, connection, context)
    const { params: period } = task
    const cursor = task.cursor as Cursor
    const { orders, last } = await nextOrders(session, cursor.set, period, cursor.after, PAGE_SIZE)
    const ours = orders.filter(({ order, record }) => record || !scopeOf(session, order).exclusion)
    const totals = new Totals(cursor.totals)
    const paired = await session.redactor.guard(() => pairWithRemote(session, ours))
    const findings = paired.flatMap((one) => {
      const own = findingsOf(session, period, one)
      totals.addOrder(period, one, own)
      return own
    })
    const next = last ? { after: last } : { set: "paid" as const, after: null }
    return {
      cursor: { ...cursor, ...next, totals: totals.list() },
      counts: await saveFindings(session.sync.db, task, findings),
      progress: orders.length,
      done: !last && cursor.set === "paid",
    }
  },
}

/** Only the nightly one is bulk work. A person waits for any other, so it ignores the off-peak window. */
export async function startReconciliation(
  container: MedusaContainer,
  { connection_id, from, to, actor }: ReconcileBody & { connection_id: string; actor: string },
  kind = RECONCILE,
): Promise<BulkTask> {
  const { remote, connection, sync } = await sessionFor(container, connection_id)
  if (!remote.orders) throw invalid(`${connection.name} takes no orders`)
  const compared_with = remote.list ? "remote" : "ledger"
  const { db } = sync
  const params = await periodOf(container, from, to)
  return startTask(container, {
    connection_id,
    kind,
    params,
    cursor: { set: "placed", after: null, totals: [], compared_with } satisfies Cursor,
    total: (await countOrders(db, "placed", params)) + (await countOrders(db, "paid", params)),
    actor,
    bulk: kind === RECONCILE_NIGHTLY,
  })
}

export async function findReconciliation(
  container: MedusaContainer,
  query: ReportQuery,
): Promise<Reconciliation | null> {
  const kinds = [RECONCILE, RECONCILE_NIGHTLY, RECONCILE_RESTORE]
  const report = await findReport<Cursor>(container, kinds, query)
  if (!report) return null
  const { totals, compared_with } = report.task.cursor as Cursor
  const agrees = report.reasons.every(({ outcome }) => outcome === "skipped")
  // The ledger was restored with the store, so it cannot say what was lost.
  const isBlind = report.task.kind === RECONCILE_RESTORE && compared_with === "ledger"
  return {
    ...report,
    compared_with,
    agrees: report.task.state === "completed" && !isBlind ? agrees : null,
    totals,
  }
}
