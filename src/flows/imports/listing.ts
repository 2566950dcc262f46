import type { ImportStart, SourceEntry, SourcePage } from "../../connectors/source"
import { JobError } from "../../modules/queue"
import { readOpenImportRecords } from "../../medusa/read/order-lookups"
import type { RecordRequest } from "../../modules/sync/ledger"
import { dispatch, onlyChanged } from "../records/dispatch"
import { enqueueRecords } from "../records/jobs"
import type { Session } from "../connections/session"
import type { ImportState } from "./state"

const isNumber = (text: string): boolean => /^\d+$/.test(text)

function isAfter({ after_id, after_date }: ImportStart, { id, created_at }: SourceEntry): boolean {
  if (after_date && new Date(created_at) < new Date(after_date)) return false
  return !after_id || !isNumber(id) || BigInt(id) > BigInt(after_id)
}

/** Gives each new or changed order of one page its job. Only then may the cursor move. */
export async function importPage(
  session: Session,
  state: ImportState,
  cursor: unknown,
  { bulk, from }: { bulk: boolean; from: ImportStart },
): Promise<SourcePage & { enqueued: number }> {
  const { connection, remote, redactor, sync } = session
  const { source } = remote
  if (!source) throw new JobError("validation", `${connection.name} has no orders to import`)
  const start = state.start ?? {}
  const limit = state.settings.page_size
  const page = await redactor.guard(() => source.list({ cursor, start: from, limit }))
  const requests = page.orders.map(({ id, number, version }): RecordRequest => ({
    connection_id: connection.id,
    entity: "import",
    origin: "remote",
    local_id: id,
    reference: number,
    seen: version,
  }))
  const records = await sync.ledger.find(requests)
  // An order that was imported once stays up to date, wherever the start has moved to since.
  const wanted = requests.filter((_, i) => records[i] || isAfter(start, page.orders[i]))
  const due = onlyChanged(wanted, records)
  const opened = due.length ? await sync.ledger.state.open(due) : []
  // The ledger gives them back in another order than the shop's.
  const turns = due.map(({ local_id }) => local_id)
  opened.sort((a, b) => turns.indexOf(a.local_id) - turns.indexOf(b.local_id))
  await enqueueRecords(session.container, opened, { bulk })
  return { ...page, enqueued: opened.length }
}

/** No listing shows an order that was deleted, so those that still hold stock are asked for. */
export async function revisitOpenOrders(session: Session): Promise<void> {
  const { sync, connection } = session
  for (let after = ""; ;) {
    const records = await readOpenImportRecords(sync.db, connection.id, after)
    if (!records.length) return
    await dispatch(session, records, { bulk: true })
    after = records[records.length - 1].id
  }
}
