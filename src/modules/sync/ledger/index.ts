import type { Knex } from "@medusajs/framework/mikro-orm/knex"
import { CounterpartTransitions } from "./counterparts"
import { type Entity, keyOf, type LedgerRecord, type RecordKey } from "./record"
import { TABLE } from "./rows"
import { StateTransitions } from "./states"

export * from "./record"

export interface RecordFilter extends Partial<
  Record<"entity" | "state" | "local_id" | "order_id" | "connection_id", string[]>
> {
  q?: string
  cause?: string
}

/** Whether the remote knows a record by `:text`. */
export const IS_REMOTE = "remote ->> 'id' = :text or upper(remote ->> 'number') = upper(:text)"

/** Reads records. They change only through the named transitions of `state` and `counterpart`. */
export class Ledger {
  readonly state: StateTransitions
  readonly counterpart: CounterpartTransitions

  constructor(private readonly db: Knex) {
    this.state = new StateTransitions(db)
    this.counterpart = new CounterpartTransitions(db)
  }

  /** A query to refine, for reading. */
  records(): Knex.QueryBuilder<LedgerRecord, LedgerRecord[]> {
    return this.db(TABLE)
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
}
