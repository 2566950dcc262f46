import type { MappingKind } from "../../connectors/contract"

/** The names of a connection's switches. Most are those of a job type too: `sync.order`. */
export type SyncKind =
  | "order"
  | "customer"
  | "payment"
  | "refund"
  | "fulfillment"
  | "inventory"
  | "status"
  | "remote_payment"
  | "remote_invoice"
  | "remote_credit"
  | "remote_return"
  | "remote_edit"
  | "import"

/** Who invoices what has shipped. */
export type Billing = "store" | "remote"

export interface Connection {
  /** Also the id of its queue. */
  id: string
  name: string
  connector: string
  /** Without the secret fields. */
  config: Record<string, unknown>
  /** The secret fields, encrypted together. */
  secrets: string
  start_date: Date
  /** A kind that is not listed is on. */
  switches: Partial<Record<SyncKind, boolean>>
  sales_channel_ids: string[] | null
  billing: Billing
  /** When the start date, a switch or the sales channels last changed what it takes. */
  scope_changed_at: Date
  /** What the remote's staff did before this is not followed. */
  follows_since: Date
  created_at: Date
  updated_at: Date
}

export interface SyncOptions {
  allowed_hosts?: string[]
  encryption_key?: string
  /** They only decrypt, until `queue-hub rotate-key` has been run. */
  previous_encryption_keys?: string | string[]
}

export interface Mapping {
  id: string
  connection_id: string
  kind: MappingKind
  key: string
  label: string
  remote_id: string
  remote_label: string
}

/** SQL on the store's database, with Knex's placeholders: `?` or `:name`. */
export interface Sql {
  query<Row>(text: string, values?: unknown[] | Record<string, unknown>): Promise<Row[]>
  /** For many subqueries over few rows, which PostgreSQL's JIT takes far longer to compile than to run. */
  queryWithoutJit: Sql["query"]
}
