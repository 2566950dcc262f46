import type { Knex } from "@medusajs/framework/mikro-orm/knex"
import type { RemoteRecord } from "../../../connectors/contract"
import type { Document } from "../../../connectors/documents"
import type { Handover, Intent, LedgerRecord, Link, Notes } from "./record"
import { type Columns, rowsToUpdate, TABLE, update } from "./rows"

type Amount = Pick<LedgerRecord, "amount" | "currency_code">

/** The fields in which a person's data can be. */
export type PersonalFields = Pick<
  LedgerRecord,
  "sent" | "intent" | "bills" | "remote" | "error" | "skip_reason"
>

const NO_COUNTERPART = { link: null, remote: null, sent: null, intent: null, synced_at: null }

/**
 * Every way in which the ledger's knowledge of a record's counterpart changes. The methods that
 * take a record change that object too, and throw if another attempt has changed the row since.
 */
export class CounterpartTransitions {
  constructor(private readonly db: Knex) {}

  /** Takes a counterpart that the remote had already. */
  link(
    record: LedgerRecord,
    link: Exclude<Link, "created">,
    remote: RemoteRecord,
    handover: Handover | null = record.handover,
  ): Promise<void> {
    return this.advance(record, { link, remote, handover, sent: null, intent: null })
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

  /** `remote` is set if the remote made the record all the same, as with another total. */
  refuseWrite(record: LedgerRecord, intent: Intent, remote: RemoteRecord | null): Promise<void> {
    const link = remote && (record.link ?? "created")
    return this.advance(record, { link, remote, intent: { ...intent, state: "refused" } })
  }

  acceptWrite(record: LedgerRecord, sent: Document, remote: RemoteRecord): Promise<void> {
    const link = record.link ?? "created"
    return this.advance(record, { link, remote, sent, intent: null, synced_at: new Date() })
  }

  /** The remote holds this document already, so it counts as sent with no write. */
  acceptWithoutWrite(record: LedgerRecord, sent: Document, amount?: Amount): Promise<void> {
    return this.advance(record, { sent, intent: null, synced_at: new Date(), ...amount })
  }

  /** The store now has what the remote has. */
  acceptPull(
    record: LedgerRecord,
    pulled: Pick<Columns, "remote" | "notes" | "order_id" | keyof Amount> = {},
  ): Promise<void> {
    return this.advance(record, { ...pulled, synced_at: new Date() })
  }

  /** Keeps what a pull has learnt, though the pull may not succeed. */
  takeNotes(record: LedgerRecord, notes: Notes, remote = record.remote): Promise<void> {
    return this.advance(record, { notes, remote })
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
    if (!(await update(this.db(TABLE).where({ id, revision }), columns)))
      throw new Error("The record changed while this attempt ran")
    Object.assign(record, columns)
  }

  private async overrule(id: string, change: (record: LedgerRecord) => Columns): Promise<void> {
    await this.db.transaction(async (transaction) => {
      const row = (): Knex.QueryBuilder => transaction(TABLE).where({ id })
      const record: LedgerRecord | undefined = await row().forUpdate().first()
      if (record) await update(row(), { ...change(record), revision: record.revision + 1 })
    })
  }
}
