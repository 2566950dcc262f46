import type { MedusaContainer } from "@medusajs/framework/types"
import type { Readable } from "node:stream"
import type { MappingKind, Remote } from "../../../connectors/contract"
import type { StoreValue } from "../../../connectors/documents"
import { invalid } from "../../../modules/queue/validate"
import { type SyncModuleService, syncService } from "../../../modules/sync"
import type { Connection, Mapping, Sql } from "../../../modules/sync/types"
import { writeCsv } from "../../common/csv"
import { targetOf } from "../remote-ids"
import { findOrdersSentWith } from "../sent-orders"
import { readStoreValues } from "../store-values"
import { markAsText } from "./cells"
import { Keys } from "./keys"
import { type Mappable, Plan } from "./plan"
import { COLUMNS, readRows } from "./table"

const PAGE_SIZE = 2000

async function* mappingsOf(db: Sql, connection_id: string): AsyncGenerator<Mapping> {
  for (let after = ["", ""]; ;) {
    const rows = await db.query<Mapping>(
      `select ${COLUMNS}, automatic from queue_hub_mapping where connection_id = ? and (kind, key) > (?, ?)
      order by kind, key limit ${PAGE_SIZE}`,
      [connection_id, ...after],
    )
    yield* rows
    if (rows.length < PAGE_SIZE) return
    after = [rows[PAGE_SIZE - 1].kind, rows[PAGE_SIZE - 1].key]
  }
}

/** Each of the `gaps` gets a row for a person to fill in, unless it has a mapping to correct. */
export async function exportMappings(
  container: MedusaContainer,
  connection_id: string,
  gaps: (StoreValue & { kind: string })[],
): Promise<Readable> {
  const sync = syncService(container)
  await sync.getConnection(connection_id)
  const unmapped = new Map(gaps.map((gap) => [`${gap.kind}:${gap.key}`, gap]))
  if (unmapped.size)
    for await (const { kind, key } of mappingsOf(sync.db, connection_id))
      unmapped.delete(`${kind}:${key}`)
  async function* rows(): AsyncGenerator<string[]> {
    for (const value of unmapped.values()) {
      const row = { ...value, remote_id: "", remote_label: "" }
      yield COLUMNS.map((name) => markAsText(row[name]))
    }
    for await (const mapping of mappingsOf(sync.db, connection_id))
      yield COLUMNS.map((name) => markAsText(mapping[name]))
  }
  return writeCsv(COLUMNS, rows())
}

/** The connection that a file is for, opened so that what it can map is known. */
interface Target {
  sync: SyncModuleService
  connection: Connection
  remote: Remote
}

async function readMappables({ remote, sync, connection }: Target): Promise<Mappable[]> {
  const kinds = Object.keys(remote.lookups ?? {}) as MappingKind[]
  if (!kinds.length) throw invalid(`${connection.name} has nothing to map`)
  // A source's keys are the other shop's values.
  const ofStore = !remote.source
  const mapped = new Map(kinds.map((kind) => [kind, new Map<string, Mapping>()]))
  for await (const mapping of mappingsOf(sync.db, connection.id))
    mapped.get(mapping.kind)?.set(mapping.key, mapping)
  const mappables: Mappable[] = []
  for (const [kind, own] of mapped) {
    const values = ofStore ? await readStoreValues(sync.db, kind, "", Number.MAX_SAFE_INTEGER) : []
    mappables.push({ kind, keys: new Keys([...values, ...own.values()]), mapped: own, ofStore })
  }
  return mappables
}

/** Writes nothing. */
export async function planImport(
  target: Target,
  text: string,
  askNames: Parameters<Plan["resolve"]>[0],
): Promise<Plan> {
  const { sync, connection, remote } = target
  const plan = new Plan(await readMappables(target), targetOf(connection, remote))
  for await (const row of readRows(text)) plan.add(row)
  await plan.resolve(askNames)

  const corrections = plan.changes.filter(
    ({ previous_remote_id: previous, remote_id }) => previous && previous !== remote_id,
  )
  for (const [kind, changes] of Map.groupBy(corrections, (change) => change.kind)) {
    const keys = changes.map(({ key }) => key)
    const sent = await findOrdersSentWith(sync, connection.id, kind, keys)
    for (const change of changes) plan.noteSentOrders(change, sent.get(change.key) ?? [])
  }
  return plan
}
