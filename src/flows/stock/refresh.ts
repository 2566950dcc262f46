import type { StockSource } from "../../connectors/contract"
import { chunksOf } from "../../connectors/pages"
import type { ItemSku } from "../../medusa/read/inventory"
import { isUnfinished, type RecordRequest } from "../../modules/sync/ledger"
import type { Session } from "../connections/session"
import { dispatch } from "../records/dispatch"
import { OVERTAKEN, pullLevels } from "./levels"
import { findOutdatedRivals, type Reading, stockedOf } from "./rivals"

export const PAGE_SIZE = 100

/** One reading for many items. Only an item that moved meanwhile gets a job of its own. */
async function readTogether(
  session: Session,
  source: StockSource,
  items: ItemSku[],
): Promise<Reading[]> {
  const { ledger } = session.sync
  const all = items.map(({ id, sku }): RecordRequest => ({
    connection_id: session.connection.id,
    entity: "inventory",
    origin: "remote",
    local_id: id,
    reference: sku,
  }))
  const records = await ledger.find(all)
  const requests = all.filter((_, index) => !records[index]?.skipped_by)
  const results = await pullLevels(
    session,
    source,
    requests.map(({ local_id }) => local_id),
  )

  await dispatch(
    session,
    requests.filter(({ local_id }) => results.get(local_id) === OVERTAKEN),
  )
  await ledger.state.finishPulled(
    requests.flatMap((request) => {
      const pulled = results.get(request.local_id)
      return pulled && pulled !== OVERTAKEN ? { ...request, ...pulled } : []
    }),
  )
  const readings = items.map(({ id }, index) => {
    const pulled = results.get(id)
    const after = pulled === OVERTAKEN ? undefined : pulled?.remote
    return { item_id: id, before: stockedOf(records[index]), after }
  })
  // Otherwise the sweep would lower these again by their older figures.
  await ledger.counterpart.noteReadings(
    readings.flatMap(({ after }, index) => {
      const record = records[index]
      return record && after && isUnfinished(record) ? { id: record.id, remote: after } : []
    }),
  )
  return readings
}

export async function refreshRivals(
  session: Session,
  source: StockSource,
  readings: Reading[],
): Promise<void> {
  const rivals: Reading[] = []
  for (const page of chunksOf(await findOutdatedRivals(session, readings), PAGE_SIZE))
    rivals.push(...(await readTogether(session, source, page)))
  // No later reading can tell that these had unknown sales, which lowered their own rivals.
  const settled = rivals.filter(
    ({ before, after }) => before?.has_unknown_sales && after && !after.has_unknown_sales,
  )
  if (settled.length) await refreshRivals(session, source, settled)
}

/** Sets the levels of a page of items, and then those of their rivals. */
export async function refresh(
  session: Session,
  source: StockSource,
  items: ItemSku[],
): Promise<void> {
  await refreshRivals(session, source, await readTogether(session, source, items))
}
