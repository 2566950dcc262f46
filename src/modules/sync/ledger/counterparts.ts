import type { Knex } from "@medusajs/framework/mikro-orm/knex"
import type { RemoteRecord } from "../../../connectors/contract"
import type { Document } from "../../../connectors/documents"
import type { Notes } from "./notes"
import { type Handover, type Intent, isLinked, type LedgerRecord, type Link } from "./record"
import { type Columns, rowsToUpdate, TABLE, update } from "./rows"
import type { SharedUpdates } from "./shared-updates"
import { inTransaction } from "../sql"

type Amount = Pick<LedgerRecord, "amount" | "currency_code">

export type Pulled = Pick<Columns, "remote" | "notes" | "order_id" | keyof Amount>

/** The fields in which a person's data can be. */
export type PersonalFields = Pick<
  LedgerRecord,
  "sent" | "intent" | "notes" | "bills" | "remote" | "error" | "skip_reason"
>

const NO_LINK_NOTES: Notes = {
  decision: undefined,
  difference: undefined,
  link_undone: undefined,
  written_since_link: undefined,
  covered: undefined,
  covered_by: undefined,
  accepted_ids: undefined,
  never_billed: undefined,
  edit_at_link: undefined,
}

const NO_COUNTERPART = { link: null, remote: null, sent: null, intent: null, synced_at: null }

/**
 * Every way in which the ledger's knowledge of a record's counterpart changes. The methods that
 * take a record change that object too, and throw if another attempt has changed the row since.
 */
export class CounterpartTransitions {
  constructor(
    private readonly db: Knex,
    private readonly shared: SharedUpdates,
  ) {}

  /** Takes a counterpart that the remote had already. The notes `about` it replace those of any earlier link. */
  link(
    record: LedgerRecord,
    link: Exclude<Link, "created">,
    { placed: _placed, ...remote }: RemoteRecord,
    handover: Handover | null = record.handover,
    about: Notes = {},
  ): Promise<void> {
    const notes = { ...record.notes, ...NO_LINK_NOTES, ...about }
    return this.advance(record, { link, remote, handover, notes, sent: null, intent: null })
  }

  /** A person takes the link back. The bills were shared out under it, so they are planned anew. */
  undoLink(record: LedgerRecord): Promise<void> {
    const notes = { ...record.notes, ...NO_LINK_NOTES, link_undone: true }
    return this.advance(record, { ...NO_COUNTERPART, notes, bills: [] })
  }

  /** For what belonged to an order whose link was undone. What a person has skipped stays. */
  async forgetFollowers({ connection_id, local_id }: LedgerRecord): Promise<void> {
    await this.db(TABLE)
      .where({ connection_id, order_id: local_id, skipped_by: null })
      .whereNot({ entity: "order" })
      .whereIn("state", ["synced", "skipped"])
      .delete()
  }

  /** A person confirms the counterpart that was adopted. What was sent stays as it is. */
  confirmLink(record: LedgerRecord): Promise<void> {
    return this.advance(record, { link: record.link === "adopted" ? "linked" : record.link })
  }

  /** Orders that could only be linked may now be created. */
  async allowCreation(records: LedgerRecord[]): Promise<void> {
    const ids = records.map(({ id }) => id)
    if (ids.length) await update(rowsToUpdate(this.db, ids), { must_link: false })
    for (const record of records) record.must_link = false
  }

  /** The remote turns out not to have it, so the next push creates it. */
  unlink(record: LedgerRecord, bills: unknown[] = record.bills): Promise<void> {
    return this.advance(record, { ...NO_COUNTERPART, bills })
  }

  /** Committed before the remote is called, so that a crash cannot hide the write. */
  beginWrite(record: LedgerRecord, intent: Intent, amount: Amount): Promise<void> {
    return this.advance(record, { intent, ...amount })
  }

  /** The open intent is not to be sent again for this long, by the queue's clock. */
  async deferWrite(record: LedgerRecord, intent: Intent, seconds: number): Promise<void> {
    const { rows } = await this.db.raw(
      "select queue_hub_now() + make_interval(secs => ?) as until",
      [seconds],
    )
    await this.advance(record, {
      intent: { ...intent, may_arrive_until: rows[0].until.toISOString() },
    })
  }

  /** `remote` is set if the remote made the record all the same, as with another total. */
  refuseWrite(record: LedgerRecord, intent: Intent, remote: RemoteRecord | null): Promise<void> {
    const link = remote && (record.link ?? "created")
    return this.advance(record, { link, remote, intent: { ...intent, state: "refused" } })
  }

  acceptWrite(record: LedgerRecord, sent: Document, remote: RemoteRecord): Promise<void> {
    const link = record.link ?? "created"
    const notes = isLinked(record) ? { ...record.notes, written_since_link: true } : record.notes
    return this.advance(record, { link, remote, sent, notes, intent: null, synced_at: new Date() })
  }

  /** The remote holds this document already, so it counts as sent with no write. */
  acceptWithoutWrite(record: LedgerRecord, sent: Document, amount?: Amount): Promise<void> {
    return this.advance(record, { sent, intent: null, synced_at: new Date(), ...amount })
  }

  /** The store now has what the remote has. */
  acceptPull(record: LedgerRecord, pulled: Pulled = {}): Promise<void> {
    return this.advance(record, { ...pulled, synced_at: new Date() })
  }

  /** As `acceptPull`, in one statement. It passes over a record that has changed since it was read. */
  async acceptPulls(
    pulls: (Required<Pulled> & Pick<LedgerRecord, "id" | "revision">)[],
  ): Promise<void> {
    const locked = rowsToUpdate(
      this.db,
      pulls.map(({ id }) => id),
    ).select("id")
    await this.db.raw(
      `update ${TABLE} r set (order_id, remote, notes, amount, currency_code, revision, synced_at, updated_at) =
        (p.order_id, p.remote, p.notes, p.amount, p.currency_code, p.revision + 1, now(), now())
      from json_populate_recordset(null::${TABLE}, ?) p
      where r.id = p.id and r.revision = p.revision and r.id in ?`,
      [JSON.stringify(pulls), locked],
    )
  }

  /** For records that were read without their own job. That job is left to finish them. */
  async noteReadings(readings: Pick<LedgerRecord, "id" | "remote">[]): Promise<void> {
    if (!readings.length) return
    const remotes = Object.fromEntries(readings.map(({ id, remote }) => [id, remote]))
    await rowsToUpdate(this.db, Object.keys(remotes))
      .whereIn("state", ["pending", "failed"])
      .update({ remote: this.db.raw("?::jsonb -> id", [JSON.stringify(remotes)]) })
  }

  /** Keeps what a pull has learnt, though the pull may not succeed. */
  takeNotes(record: LedgerRecord, notes: Notes, remote = record.remote): Promise<void> {
    return this.advance(record, { notes, remote })
  }

  addNotes(record: LedgerRecord, notes: Notes): Promise<void> {
    return this.advance(record, { notes: { ...record.notes, ...notes } })
  }

  freezeBills(record: LedgerRecord, bills: unknown[]): Promise<void> {
    return this.advance(record, { bills: [...record.bills, ...bills] })
  }

  /** For a person's change to the notes, which wins over an attempt that is running. */
  amendNotes(id: string, amend: (notes: Notes) => Notes): Promise<void> {
    return this.overrule(id, ({ notes }) => ({ notes: amend(notes) }))
  }

  /** For an erasure, which wins over an attempt that is running. */
  redact(id: string, clean: (record: LedgerRecord) => Partial<PersonalFields>): Promise<void> {
    return this.overrule(id, clean)
  }

  private async advance(record: LedgerRecord, changes: Columns): Promise<void> {
    const { id, revision } = record
    const columns = { ...changes, revision: revision + 1 }
    if (!(await this.shared.update(id, "unchanged", columns)))
      throw new Error("The record changed while this attempt ran")
    Object.assign(record, columns)
  }

  private async overrule(id: string, change: (record: LedgerRecord) => Columns): Promise<void> {
    await inTransaction(this.db, async (transaction) => {
      const row = (): Knex.QueryBuilder => transaction(TABLE).where({ id })
      const record: LedgerRecord | undefined = await row().forUpdate().first()
      if (record) await update(row(), { ...change(record), revision: record.revision + 1 })
    })
  }
}
