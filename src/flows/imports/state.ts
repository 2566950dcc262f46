import { accountFields } from "../../connectors/config"
import { findConnector } from "../../connectors/registry"
import type { ImportStart } from "../../connectors/source"
import type { Connection, Sql } from "../../modules/sync/types"
import type { ImportSettings } from "../../types/imports"
import { digest } from "../common/digest"

// Every way in which a connection's import changes.

export interface ImportState {
  shop: string
  settings: ImportSettings
  start: ImportStart | null
  /** What was completed before this is history. */
  first_started_at: Date | null
  started_at: Date | null
  /** `null` until the catch-up is over. */
  cursor: { at: unknown } | null
  polled_at: Date | null
  rechecked_at: Date | null
}

function shopOf({ connector: name, config }: Connection): string {
  const connector = findConnector(name)
  const account = connector ? accountFields(connector) : []
  // One shop is typed with and without https or www.
  const plain = (value: unknown): string =>
    String(value)
      .toLowerCase()
      .replace(/^https?:\/\/(www\.)?/, "")
  return digest([name, account.map((field) => plain(config[field]))])
}

export async function readImport(db: Sql, connection: Connection): Promise<ImportState> {
  const [row] = await db.query<ImportState>(
    "select * from queue_hub_import where connection_id = ?",
    [connection.id],
  )
  const settings: ImportSettings = {
    forward: false,
    on_failure: "hold",
    page_size: 20,
    number_prefix: findConnector(connection.connector)?.imports?.number_prefix ?? "",
    sales_channel_id: null,
    location_id: null,
    checks: {},
  }
  if (row) return { ...row, settings: { ...settings, ...row.settings } }
  const never = { first_started_at: null, started_at: null, polled_at: null, rechecked_at: null }
  return { shop: shopOf(connection), settings, start: null, cursor: null, ...never }
}

export async function saveSettings(
  db: Sql,
  connection: Connection,
  changes: Partial<ImportSettings>,
): Promise<void> {
  await db.query(
    `insert into queue_hub_import as i (connection_id, shop, settings) values (?, ?, ?)
    on conflict (connection_id) do update set settings = i.settings || excluded.settings`,
    [connection.id, shopOf(connection), JSON.stringify(changes)],
  )
}

/** The shop stays the same from its first order on, even if its address changes. */
export async function saveStart(
  db: Sql,
  connection: Connection,
  start: ImportStart,
  at: Date,
): Promise<void> {
  await db.query(
    `insert into queue_hub_import as i (connection_id, shop, start, first_started_at, started_at, rechecked_at)
    values (:id, :shop, :start, :at, :at, :at)
    on conflict (connection_id) do update set start = :start, started_at = :at, rechecked_at = :at, cursor = null,
      first_started_at = coalesce(i.first_started_at, :at),
      shop = case when exists (select from queue_hub_imported_order where connection_id = :id) then i.shop else :shop end`,
    { id: connection.id, shop: shopOf(connection), start: JSON.stringify(start), at },
  )
}

/** Whether it did: a rewind meanwhile makes it do nothing. */
export async function saveCursorIfCurrent(
  db: Sql,
  connection_id: string,
  started_at: Date | string | null,
  at: unknown,
): Promise<boolean> {
  const rows = await db.query(
    `update queue_hub_import set cursor = ?, polled_at = now()
    where connection_id = ? and started_at = ? returning 1`,
    [JSON.stringify({ at }), connection_id, started_at],
  )
  return rows.length > 0
}

/** True for one caller a day. */
export async function claimRecheck(db: Sql, connection_id: string): Promise<boolean> {
  const rows = await db.query(
    `update queue_hub_import set rechecked_at = queue_hub_now()
    where connection_id = ? and rechecked_at < queue_hub_now() - interval '1 day' returning 1`,
    [connection_id],
  )
  return rows.length > 0
}
