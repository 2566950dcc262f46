import { DatabaseSync, type SQLInputValue } from "node:sqlite"
import type { Behaviours } from "./behaviours"
import { userError } from "./errors"
import { SCHEMA } from "./schema"
import { type Customer, type RecordType, type Transaction, TRANSACTIONS } from "./types"

export type Row = Record<string, string | number | null>
type Stored<Type extends RecordType> = Type extends "customer" ? Customer : Transaction

/** The account's clock is eight hours behind UTC, and counts whole seconds. */
export const UTC_OFFSET_MS = -8 * 3_600_000

export function timestamp(milliseconds = Date.now() + UTC_OFFSET_MS): string {
  return new Date(milliseconds).toISOString().slice(0, 19).replace("T", " ")
}

const familyOf = (type: RecordType): string => (type === "customer" ? "entity" : "transaction")

/** Records as JSON, each with its rows in the tables that SuiteQL reads. */
export class Database {
  readonly sqlite: DatabaseSync

  constructor(
    file: string,
    private readonly behaviours: Behaviours,
  ) {
    this.sqlite = new DatabaseSync(file)
    this.sqlite.function("available_excludes_committed", () =>
      Number(behaviours.available_excludes_committed),
    )
    if (!this.all("select 1 from sqlite_schema").length) this.sqlite.exec(SCHEMA)
  }

  all(sql: string, ...values: (SQLInputValue | undefined)[]): Row[] {
    return this.sqlite.prepare(sql).all(...values.map((value) => value ?? null)) as Row[]
  }

  /** A request that is refused leaves nothing behind. */
  atomically<Result>(work: () => Result): Result {
    this.sqlite.exec("begin")
    try {
      const result = work()
      this.sqlite.exec("commit")
      return result
    } catch (error) {
      this.sqlite.exec("rollback")
      throw error
    }
  }

  has(feature: string): boolean {
    return (
      this.all("select 1 from companyfeaturesetup where id = ? and isactive = 'T'", feature)
        .length > 0
    )
  }

  /** Records by a condition on `record`, oldest first. */
  where<Type extends RecordType>(
    type: Type,
    condition: string,
    ...values: string[]
  ): Stored<Type>[] {
    const sql = `select json from record where type = ? and ${condition} order by id`
    return this.all(sql, type, ...values).map(({ json }) => JSON.parse(json as string))
  }

  get<Type extends RecordType>(type: Type, id: string): Stored<Type> | undefined {
    return this.where(type, "id = ?", id)[0]
  }

  byExternalId<Type extends RecordType>(type: Type, id: string): Stored<Type> | undefined {
    return this.where(type, "family = ? and external_id = lower(?)", familyOf(type), id)[0]
  }

  madeFrom(type: Transaction["type"], id: string): Transaction[] {
    return this.where(
      type,
      `id in (select "transaction" from transactionline where createdfrom = ?)`,
      id,
    )
  }

  /** An external id is taken once among all transactions, and once among all entities. */
  reserve(type: RecordType, externalId: string | undefined): string {
    const family = familyOf(type)
    const [row] = this.all(
      "insert into record (type, family, external_id) values (?, ?, lower(?)) on conflict do nothing returning id",
      ...[type, family, externalId],
    )
    if (row) return String(row.id)
    if (this.behaviours.conflicts_are_user_errors) throw userError("This record already exists.")
    throw userError("This entity already exists.", family === "entity" ? "DUP_ENTITY" : "DUP_RCRD")
  }

  saveCustomer(customer: Customer): void {
    const { id, entityId, externalId, fields } = customer
    this.all("update record set json = ? where id = ?", JSON.stringify(customer), id)
    const values = [id, entityId, externalId, fields.email as string]
    this.all(
      "replace into customer (id, entityid, externalid, email) values (?, ?, ?, ?)",
      ...values,
    )
  }

  save(transaction: Transaction, modified = timestamp()): void {
    transaction.modified = modified
    const { id, type, fields, createdFrom, lines } = transaction
    const [name] = TRANSACTIONS[type]
    const { status_is_bare, credits_are_negative } = this.behaviours
    const isCredit = ["creditMemo", "depositApplication", "customerRefund"].includes(type)
    this.dropRows(id)
    this.all("update record set json = ? where id = ?", JSON.stringify(transaction), id)
    this.all(
      `insert into "transaction" values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'F')`,
      ...[id, name, transaction.tranId, transaction.externalId],
      ...([fields.otherRefNum, fields.memo] as string[]),
      status_is_bare ? transaction.status : `${name}:${transaction.status}`,
      ...[transaction.entity, transaction.currency],
      transaction.total / (isCredit && credits_are_negative ? -100 : 100),
      type === "invoice" ? transaction.open / 100 : null,
      modified,
      fields.tranDate as string,
      transaction.created,
    )
    const addLine = (...values: (SQLInputValue | undefined)[]): unknown =>
      this.all("insert into transactionline values (?, ?, ?, ?, ?, ?, ?)", id, ...values)
    const unused = type === "creditMemo" ? transaction.open / 100 : null
    addLine(0, "T", createdFrom, null, null, unused)
    for (const { line, item, quantity = 0 } of lines) {
      addLine(line, "F", createdFrom, item, -quantity, null)
      if (type === "itemFulfillment") addLine(line + 1, "F", createdFrom, item, quantity, null)
    }
    for (const number of Object.values(transaction.packages).flat()) {
      this.all("insert into trackingnumber (trackingnumber) values (?)", number)
      this.all("insert into trackingnumbermap values (?, last_insert_rowid())", id)
    }
  }

  remove(id: string): void {
    this.dropRows(id)
    this.all("delete from record where id = ?", id)
  }

  moveStock(item: string, location: string | undefined, { on_hand = 0, demand = 0 }): void {
    if (!location || (!on_hand && !demand)) return
    this.all(
      `insert into stock select id, ?, ?, ?, ? from item where id = ? and itemtype = 'InvtPart'
       on conflict do update set on_hand = on_hand + excluded.on_hand, demand = demand + excluded.demand,
         changed = excluded.changed`,
      ...[location, on_hand, demand, timestamp(), item],
    )
  }

  private dropRows(id: string): void {
    this.all(`delete from "transaction" where id = ?`, id)
    this.all(`delete from transactionline where "transaction" = ?`, id)
    this.all(`delete from trackingnumbermap where "transaction" = ?`, id)
  }
}
