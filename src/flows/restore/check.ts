import { dayIn } from "../../connectors/dates"
import { LISTED_ENTITIES } from "../../connectors/listing"
import type { Finding, Period } from "../../types/reports"
import type { TaskKind } from "../batches"
import { openSession } from "../connections/session"
import { RECONCILE_RESTORE, type ReconciliationSummary } from "../reconcile"
import { remoteOf, saveFindings } from "../reports/findings"
import { findLost, type LostRecord, retireNumbers } from "./lost"

export interface CheckCursor extends ReconciliationSummary {
  /** The numbers of lost orders that the store has since given to other orders. */
  reused: string[]
}

function reasonFor({ state }: LostRecord, name: string, isNumberReused: boolean): string {
  const lost = `only ${name} has it${state === "draft" ? ", as a draft" : ""}`
  return isNumberReused ? `${lost}, and the store has given its number to another order` : lost
}

/** Lists what a remote got from the store and a restore took from the store; one entity in each batch. */
export const restoreCheck: TaskKind<Period, CheckCursor> = {
  name: RECONCILE_RESTORE,
  label: "Reconciliation after a restore",
  priority: 1,
  title: (_, { name }) => `Look in "${name}" for what the store has lost`,

  async step({ task, connection, container, ...context }) {
    const session = openSession(container, connection, context)
    const { since, time_zone } = task.params
    const cursor = task.cursor as CheckCursor
    const entity = LISTED_ENTITIES[task.batch]
    const lost = await findLost(session, entity, new Date(since))
    if (entity === "order") await retireNumbers(session, lost)
    const reused =
      entity === "order" ? lost.flatMap(({ namesake }) => namesake?.reference ?? []) : cursor.reused

    const lineOf = (held: LostRecord): Finding => {
      const isReused = reused.includes(held.reference ?? "")
      return {
        outcome: "different",
        reason: reasonFor(held, connection.name, entity === "order" && isReused),
        entity,
        local_id: null,
        order_id: isReused ? null : (held.namesake?.id ?? null),
        reference: held.reference ?? "?",
        date: dayIn(time_zone, held.created_at),
        amount: null,
        currency_code: held.currency_code,
        record_id: null,
        remote: remoteOf(held),
        // The remote is right here, so there is nothing to correct in it.
        action: null,
      }
    }
    const findings = lost.filter(({ state }) => state !== "canceled").map(lineOf)
    return {
      cursor: { ...cursor, reused, compared_with: session.remote.created ? "remote" : "ledger" },
      counts: await saveFindings(session.sync.db, task, findings),
      progress: 1,
      done: entity === LISTED_ENTITIES.at(-1),
    }
  },
}
