import type { Knex } from "@medusajs/framework/mikro-orm/knex"
import { generateEntityId } from "@medusajs/framework/utils"
import type { RemoteRecord } from "../../connectors/contract"
import type { Failure } from "../queue/types"
import type { Entity, LedgerRecord, RecordDraft, RecordKey } from "./types"

const JSON_COLUMNS = ["remote", "sent", "intent", "bills", "error", "handover"]

export type RecordChanges = Partial<Omit<LedgerRecord, "id" | "revision" | keyof RecordKey>>

export interface RecordFilter extends Partial<
  Record<"entity" | "state" | "local_id" | "order_id" | "connection_id", string[]>
> {
  q?: string
  cause?: string
}

/** Whether the remote knows a record by `:text`. */
export const IS_REMOTE = "remote ->> 'id' = :text or upper(remote ->> 'number') = upper(:text)"

/** Whether the remote has the record, or had a write of it that it did not refuse. */
export function mayHaveArrived({ remote, intent }: LedgerRecord): boolean {
  return !!remote || (!!intent && intent.state !== "refused")
}

export function keyOf({ connection_id, entity, local_id }: RecordKey): string {
  return `${connection_id}:${entity}:${local_id}`
}

/** Every way in which a record changes. */
export class Ledger {
  constructor(private readonly db: Knex) {}

  /** A query to refine, for reading. */
  records(): Knex.QueryBuilder<LedgerRecord, LedgerRecord[]> {
    return this.db("queue_hub_record")
  }

  /** Newest first. `q` is an order's number, a SKU, or an id or number on either side. */
  async search(
    { q, cause, ...lists }: RecordFilter,
    page: { limit: number; offset: number },
  ): Promise<{ records: LedgerRecord[]; count: number }> {
    const matches = this.records()
    for (const [column, values] of Object.entries(lists))
      if (values) matches.whereIn(column, values)
    if (cause) matches.whereRaw("error ->> 'cause' = ?", [cause])
    const text = q?.trim().replace(/^#\s*/, "")
    if (text) matches.whereRaw(`(reference = :text or local_id = :text or ${IS_REMOTE})`, { text })
    const [{ count }] = await matches.clone().count({ count: "*" })
    const records = await matches.orderBy("id", "desc").limit(page.limit).offset(page.offset)
    return { records, count: Number(count) }
  }

  /** In the keys' order. */
  async find(keys: readonly RecordKey[]): Promise<(LedgerRecord | undefined)[]> {
    const ids = keys.map((key) => key.local_id)
    const records = await this.records().whereRaw("local_id = any(?)", [ids])
    const byKey = new Map(records.map((record) => [keyOf(record), record]))
    return keys.map((key) => byKey.get(keyOf(key)))
  }

  async ofOrders(connection_id: string, orderIds: string[]): Promise<LedgerRecord[]> {
    return this.records()
      .where({ connection_id })
      .whereRaw("order_id = any(?)", [orderIds])
      .orderBy("id")
  }

  async byRemoteId(connection_id: string, entity: Entity, ids: string[]): Promise<LedgerRecord[]> {
    return this.records()
      .where({ connection_id, entity })
      .whereRaw("remote ->> 'id' = any(?)", [ids])
  }

  /** Creates the records that are missing, and makes them all pending unless a person skipped them. */
  async open(drafts: RecordDraft[]): Promise<LedgerRecord[]> {
    const rows = [...new Map(drafts.map((draft) => [keyOf(draft), draft])).values()].map(
      ({ connection_id, entity, local_id, order_id, reference, seen, link_only, handover }) => {
        const key = { id: generateEntityId(undefined, "rec"), connection_id, entity, local_id }
        return { ...key, order_id, reference, seen, link_only, handover }
      },
    )
    // Sorted, so that two batches lock their rows in the same order.
    const result = await this.db.raw(
      `insert into queue_hub_record as r
        (id, connection_id, entity, local_id, order_id, reference, seen, handover, link_only)
      select id, connection_id, entity, local_id, order_id, reference, seen, handover, link_only is true
      from json_populate_recordset(null::queue_hub_record, ?) order by local_id, entity, connection_id
      on conflict (local_id, entity, connection_id) do update set
        state = case when r.skipped_by is null then 'pending' else r.state end,
        skip_reason = case when r.skipped_by is not null then r.skip_reason end,
        reference = coalesce(excluded.reference, r.reference),
        seen = coalesce(excluded.seen, r.seen),
        updated_at = now()
      returning *`,
      [JSON.stringify(rows)],
    )
    return result.rows
  }

  /** Records work that needed no job of its own: synced, or with a `skip_reason`, skipped. */
  async note(
    results: (RecordDraft & { remote?: RemoteRecord; skip_reason?: string })[],
  ): Promise<void> {
    const rows = results.map((result) => ({ ...result, id: generateEntityId(undefined, "rec") }))
    await this.db.raw(
      `insert into queue_hub_record as r
        (id, connection_id, entity, local_id, reference, seen, remote, skip_reason, state, synced_at)
      select id, connection_id, entity, local_id, reference, seen, remote, skip_reason,
        case when skip_reason is null then 'synced' else 'skipped' end,
        case when skip_reason is null then now() end
      from json_populate_recordset(null::queue_hub_record, ?) order by local_id, entity, connection_id
      on conflict (local_id, entity, connection_id) do update set
        (reference, seen, remote, skip_reason, state, synced_at, updated_at) = (excluded.reference,
          excluded.seen, excluded.remote, excluded.skip_reason, excluded.state, excluded.synced_at, now())
      where r.state in ('synced', 'skipped') and r.skipped_by is null`,
      [JSON.stringify(rows)],
    )
  }

  /** Applies `changes` to the row and to `record`, unless another attempt has moved on since. */
  async advance(record: LedgerRecord, changes: RecordChanges): Promise<void> {
    const { id, revision } = record
    const count = await this.write(this.records().where({ id, revision }), changes, revision + 1)
    if (!count) throw new Error("The record changed while this attempt ran")
    Object.assign(record, changes, { revision: revision + 1 })
  }

  /** Changes a record under its lock. An attempt that read it before can then write nothing. */
  async rewrite(id: string, change: (record: LedgerRecord) => RecordChanges): Promise<void> {
    await this.db.transaction(async (transaction) => {
      const row = (): Knex.QueryBuilder => transaction("queue_hub_record").where({ id })
      const record: LedgerRecord | undefined = await row().forUpdate().first()
      if (record) await this.write(row(), change(record), record.revision + 1)
    })
  }

  /** For changes that do not depend on what the record held before. */
  async update(ids: string[], changes: RecordChanges): Promise<void> {
    await this.write(this.locked(ids), changes)
  }

  /** Ends the work on records, unless a person skipped them meanwhile. */
  async finish(ids: string[], changes: RecordChanges): Promise<void> {
    const done = { state: "synced", error: null, failed_at: null, skip_reason: null } as const
    await this.write(this.locked(ids).whereNull("skipped_by"), { ...done, ...changes })
  }

  async fail(ids: string[], error: Failure, final: boolean): Promise<void> {
    const changes = { error, state: final ? "failed" : "pending", failed_at: new Date() } as const
    await this.write(this.locked(ids).whereNull("skipped_by"), changes)
  }

  async skip(ids: string[], skipped_by: string | null, skip_reason: string | null): Promise<void> {
    await this.locked(ids).update({
      state: "skipped",
      skipped_by,
      skip_reason,
      skipped_seen: this.db.ref("seen"),
      intent: this.db.raw(`case when intent ->> 'state' = 'open'
        then json_build_object('id', intent -> 'id', 'created_at', intent -> 'created_at',
          'document', intent -> 'document', 'state', 'abandoned') else intent end`),
      updated_at: this.db.fn.now(),
    })
  }

  /** Puts a record that a person skipped among the problems. It stays theirs to revive. */
  async failSkipped(id: string, error: Failure): Promise<void> {
    const changes = { error, state: "failed", failed_at: new Date() } as const
    await this.write(this.locked([id]).whereNotNull("skipped_by"), changes)
  }

  /** For failed records whose job runs again, unless it has already ended anew. */
  async resume(ids: string[]): Promise<void> {
    const due = this.db("queue_hub_job").whereRaw(
      "id = queue_hub_record.job_id::bigint and status <> 'dead'",
    )
    await this.write(this.locked(ids).where({ state: "failed" }).whereExists(due), {
      state: "pending",
    })
  }

  async revive(ids: string[]): Promise<void> {
    await this.update(ids, { state: "pending", skipped_by: null, skip_reason: null, job_id: null })
  }

  async setJobs(pairs: { id: string; job_id: string }[]): Promise<void> {
    const jobs = JSON.stringify(Object.fromEntries(pairs.map(({ id, job_id }) => [id, job_id])))
    await this.locked(pairs.map(({ id }) => id)).update({
      job_id: this.db.raw("?::jsonb ->> id", [jobs]),
    })
  }

  private locked(ids: string[]): Knex.QueryBuilder<LedgerRecord> {
    if (ids.length === 1) return this.records().where({ id: ids[0] })
    const rows = this.records().select("id").whereRaw("id = any(?)", [ids])
    return this.records().whereIn(
      "id",
      rows.orderBy(["local_id", "entity", "connection_id"]).forUpdate(),
    )
  }

  private async write(
    rows: Knex.QueryBuilder,
    changes: RecordChanges,
    revision?: number,
  ): Promise<number> {
    const values = Object.entries(changes).map(([column, value]) => [
      column,
      JSON_COLUMNS.includes(column) && value != null ? JSON.stringify(value) : value,
    ])
    return rows.update({ ...Object.fromEntries(values), revision, updated_at: this.db.fn.now() })
  }
}
