import type { OrderQuery, RemoteRecord, TypedQuery } from "../contract"
import { dayIn } from "../dates"
import type { Document } from "../documents"
import { spellingsOf } from "../listing"
import { refusal } from "../refusal"
import { joined } from "../text"
import { type NetSuiteApi, ref, type Ref, type Row, type Sublist, type Values } from "./api"
import { cents, codeOf } from "./currency"
import { unlessMissing } from "./failures"
import { isVoid, size } from "./graph"
import { type Condition, marks, typed } from "./queries"
import { isClosed, type SalesOrder, soleLocationOf } from "./sales-order"

const SUITEQL_TYPES = {
  salesOrder: "SalesOrd",
  itemFulfillment: "ItemShip",
  invoice: "CustInvc",
  creditMemo: "CustCred",
  customerDeposit: "CustDep",
  customerRefund: "CustRfnd",
  returnAuthorization: "RtnAuth",
  itemReceipt: "ItemRcpt",
}
export type TransactionType = keyof typeof SUITEQL_TYPES

const MOST_FOUND = 10

export interface Transaction {
  id: string
  tranId?: string
  externalId?: string
  currency?: Ref
  createdDate?: string
  total?: number
  /** A deposit's total. */
  payment?: number
  taxTotal?: number
  item?: Sublist<{ item: Ref; amount?: number }>
}

type Dated = Document & { created_at: string; date: string }

export function reference(api: NetSuiteApi, { id, tranId }: Transaction): RemoteRecord {
  return { id, number: tranId, url: api.link("accounting/transactions/transaction", id) }
}

export async function readBack(api: NetSuiteApi, held: Transaction): Promise<RemoteRecord> {
  const taxLines = held.item?.items?.filter(({ item }) => item.id === api.config.tax_item) ?? []
  const tax = taxLines.reduce((sum, { amount }) => sum + cents(amount), cents(held.taxTotal))
  return {
    ...reference(api, held),
    total: String(held.payment ?? held.total ?? 0),
    ...(held.item && { tax_total: String(tax / 100) }),
    currency_code: await codeOf(api, held.currency),
  }
}

export async function readRecord(
  api: NetSuiteApi,
  type: TransactionType,
  id: string,
): Promise<RemoteRecord> {
  return readBack(api, await api.read(type, id))
}

type SummaryColumn =
  "tranid" | "status" | "voided" | "externalid" | "otherrefnum" | "foreigntotal" | "currency"
type Summary = Row<SummaryColumn>

const summaries = (condition: string): string =>
  `SELECT id, tranid, status, voided, externalid, otherrefnum, foreigntotal, currency
   FROM transaction WHERE type = ? AND ${condition} ORDER BY id`

export async function findByExternalId(
  api: NetSuiteApi,
  type: TransactionType,
  { external_id }: Pick<Document, "external_id">,
): Promise<Summary | undefined> {
  const rows = await api.shared<SummaryColumn>([external_id], ["externalid"], (some) => [
    summaries(`externalid IN (${marks(some)})`),
    [SUITEQL_TYPES[type], ...some],
  ])
  return rows[0]
}

export async function findOrders(api: NetSuiteApi, query: OrderQuery): Promise<RemoteRecord[]> {
  const [numbers, external_id] = [spellingsOf(query), query.external_id ?? query.id]
  const rows = await api.shared<SummaryColumn>(
    [...numbers, external_id],
    ["otherrefnum", "externalid"],
    (some) => [
      summaries(`(otherrefnum IN (${marks(some)}) OR externalid IN (${marks(some)}))`),
      [SUITEQL_TYPES.salesOrder, ...some, ...some],
    ],
  )
  // Another system's external id may be the same as the store's number.
  const found = rows.filter(
    ({ otherrefnum = "", externalid }) =>
      numbers.includes(otherrefnum) || externalid === external_id,
  )
  return readFound(api, "salesOrder", found.slice(0, MOST_FOUND))
}

export async function findRecords(
  api: NetSuiteApi,
  type: TransactionType,
  query: TypedQuery,
): Promise<RemoteRecord[]> {
  const [condition, params] = typed(query, "tranid")
  return readFound(
    api,
    type,
    await api.query(summaries(condition), [SUITEQL_TYPES[type], ...params], MOST_FOUND),
  )
}

function readFound(
  api: NetSuiteApi,
  type: TransactionType,
  rows: Summary[],
): Promise<RemoteRecord[]> {
  return Promise.all(
    rows.map(async (row) => {
      const held = await api.read<Transaction>(type, row.id)
      const order = type === "salesOrder" ? (held as SalesOrder) : undefined
      const inactive = isVoid(row) || (order && isClosed(order))
      return {
        ...(await readBack(api, held)),
        external_id: held.externalId,
        ...(inactive && { inactive }),
        ...(order && { location_id: soleLocationOf(order), placed: await placed(api, order) }),
      }
    }),
  )
}

async function placed(
  api: NetSuiteApi,
  { createdDate, entity: { id } }: SalesOrder,
): Promise<RemoteRecord["placed"]> {
  const held = await unlessMissing(api.read<Record<string, string | undefined>>("customer", id))
  const { firstName = null, lastName = null, companyName, entityId, email = null } = held ?? {}
  const name = joined(" ", firstName, lastName) || companyName || entityId || null
  return { at: new Date(createdDate!).toISOString(), customer: { id, name, email } }
}

/** Read by a query, which needs a lower level of the permission than the record does. */
export async function findCustomerPayments(
  api: NetSuiteApi,
  [condition, params]: Condition,
): Promise<RemoteRecord[]> {
  const rows = await api.query<SummaryColumn>(
    summaries(condition),
    ["CustPymt", ...params],
    MOST_FOUND,
  )
  return Promise.all(
    rows.map(async (row) => ({
      ...(await readBackCash(api, row)),
      ...(isVoid(row) && { inactive: true }),
    })),
  )
}

/** Money has no lines, so its row says all that its record would. */
export function readBackCash(
  api: NetSuiteApi,
  { id, tranid, foreigntotal, currency }: Summary,
): Promise<RemoteRecord> {
  return readBack(api, {
    id,
    tranId: tranid,
    total: size(foreigntotal) / 100,
    currency: ref(currency),
  })
}

export async function newestOf(
  api: NetSuiteApi,
  type: TransactionType,
): Promise<string | undefined> {
  const sql = "SELECT MAX(id) AS id FROM transaction WHERE type = ?"
  return (await api.query(sql, [SUITEQL_TYPES[type]]))[0]?.id
}

/** What every new transaction has. */
export function header({ config }: NetSuiteApi, { external_id, created_at, date }: Dated): Values {
  return {
    externalId: external_id,
    tranDate: config.time_zone ? dayIn(config.time_zone, created_at) : date,
  }
}

/** Under another external id, a repeat would not find the record and would make a second. */
export function customFields({ custom_fields = {} }: Document): Values {
  if (!Object.keys(custom_fields).some((name) => /^externalid$/i.test(name))) return custom_fields
  const remedy = "Put that value in a custom field of your own, then retry."
  throw refusal("NetSuite", "a custom field cannot replace the external id", remedy)
}

const markOf = ({ external_id }: Document): string => `(${external_id})`

export const markIn = (memo = ""): string | undefined => /\(([\w-]+)\)$/.exec(memo)?.[1]

/** A transform is not documented to keep an external id, so its memo ends in that too. */
export function markedMemo(document: Document & { order_reference: string }): string {
  const memo = document.custom_fields?.memo ?? `Order ${document.order_reference}`
  return `${memo} ${markOf(document)}`
}

export async function findTransformed(
  api: NetSuiteApi,
  type: TransactionType,
  sources: string[],
  document: Document,
): Promise<Row | undefined> {
  const rows = await api.shared<"externalid" | "memo" | "createdfrom">(
    sources,
    ["createdfrom"],
    (some) => [
      `SELECT DISTINCT t.id, t.externalid, t.memo, tl.createdfrom
     FROM transaction t JOIN transactionline tl ON tl.transaction = t.id
     WHERE t.type = ? AND tl.createdfrom IN (${marks(some)}) ORDER BY t.id, tl.createdfrom`,
      [SUITEQL_TYPES[type], ...some],
    ],
  )
  return rows.find(
    ({ externalid, memo }) =>
      externalid === document.external_id || memo?.includes(markOf(document)),
  )
}
