import type { z } from "@medusajs/framework/zod"
import type { JobLog } from "../modules/queue/types"
import type { CatalogueSource } from "./catalogue"
import type { CreatedListing } from "./created"
import type {
  BillDocument,
  CashDocument,
  CustomerDocument,
  OrderDocument,
  OrderLine,
  PaymentMethodValue,
  ReturnDocument,
  ShipmentDocument,
  StatusDocument,
  StockDocument,
  StoreValue,
  TaxValue,
  Tracking,
} from "./documents"
import type { FieldCatalogue } from "./fields"
import type { HoldingsSource } from "./holdings"
import type { HttpClient } from "./http"
import type { KitSource } from "./kits"
import type { Listing } from "./listing"
import type { Sandbox } from "./sandbox"
import type { OrderSource } from "./source"

export interface Connector<Schema extends z.ZodObject = z.ZodObject> {
  name: string
  label: string
  description?: string
  /**
   * A flat object, from which the admin draws the form. Describe each field with
   * `.meta({ title, description, secret, multiline })`; a secret is encrypted and never shown again.
   * `secret_path` does that for all of an address but its host.
   * Parsing a parsed config must give the same config.
   */
  config: Schema
  /**
   * The config fields that say which remote account this is, and so whose ids the ledger holds.
   * None may be secret. The default is those that are required.
   */
  account?: string[]
  /** Secret fields that only sign. The others must be entered again when an address changes. */
  unsent_secrets?: string[]
  /** Jobs in flight per connection, across all processes. The default is 2, or 1 with `imports`. */
  concurrency?: number
  /**
   * For one that makes all its requests through `batched`: how many may be under way in a process.
   * Its `concurrency` can then be far higher, since that is how many jobs can share those requests.
   */
  requestsAtOnce?(config: z.output<Schema>): number
  /** Says that its remote is a shop with a `source`. Order numbers get this prefix by default. */
  imports?: { number_prefix: string }
  /** Called for every attempt, and to learn the capabilities: it must do no I/O itself. */
  connect(context: ConnectorContext<z.output<Schema>>): Remote
}

export interface MappedValues {
  sku: StoreValue
  tax: TaxValue
  location: StoreValue
  shipping_method: StoreValue
  payment_method: PaymentMethodValue
  /** The key is a `StoreStatus`. */
  status: StoreValue
}
export type MappingKind = keyof MappedValues

export interface ConnectorContext<Config = Record<string, unknown>> {
  config: Config
  http: HttpClient
  signal: AbortSignal
  log: JobLog
  time_zone: string
  /**
   * The remote id for a value of the store: the merchant's mapping, else the only match of the
   * connector's look-up. Otherwise it throws a failure that the hub can fix in place, so ask
   * before the first write. Calls made together share one look-up.
   */
  mapped<Kind extends MappingKind>(kind: Kind, value: MappedValues[Kind]): Promise<string>
  /** The same, for a value that the remote can do without. */
  mappedIfAny<Kind extends MappingKind>(
    kind: Kind,
    value: MappedValues[Kind],
  ): Promise<string | null>
  /**
   * Only the merchant's own mapping, with the key that it is for. That may be a wider one than the
   * value's, such as that of `everyTaxIn`.
   */
  mapping<Kind extends MappingKind>(
    kind: Kind,
    value: MappedValues[Kind],
  ): Promise<{ key: string; remote_id: string } | null>
  /** Remembers a look-up for a few minutes. Never keeps `null`, and never serves a retry. */
  cached<Value>(key: string, load: () => Promise<Value>): Promise<Value>
  /** Shared by the connection's attempts in this process until it is edited: for access tokens. */
  memory: Map<string, unknown>
  batched: Batched
}

/**
 * Runs one `send` for the inputs of all jobs that ask for the same `kind` at about the same time.
 * It gives their outputs in their order, and must do all of its work or none: if it throws, it is
 * run again for fewer inputs, unless the remote gave no answer. A `kind` of `null` only waits its
 * turn. `send` must not call `batched` or `mapped`, which would wait for the turn that it holds.
 */
export type Batched = <Input, Output>(
  kind: string | null,
  input: Input,
  send: (inputs: Input[]) => Promise<Output[]>,
) => Promise<Output>

/** What a remote can do: leave out the rest. Every method fails by throwing a `JobError`. */
export interface Remote {
  /** Throws unless the remote can take work. By default also the probe of a queue on hold. */
  test(): Promise<void>
  /** The probe, if `test` also fails on doubts that should not keep a queue on hold. */
  probe?(): Promise<void>
  /** Only if the account is certain not to hold real books. A merchant can then run a trial order in it. */
  sandbox?: Sandbox
  lookups?: { [Kind in MappingKind]?: Lookup<MappedValues[Kind]> }
  /** For config fields whose value is picked from the remote, by field name. */
  choices?: Record<string, (text: string) => Promise<RemoteChoice[]>>
  /** Its own fields, which the merchant can then fill in from the hub. */
  fields?: FieldCatalogue

  /**
   * Orders to import. Its mappings run the other way, from its values to the store's ids, and the
   * look-ups for SKUs, shipping methods, payment methods and statuses are supplied.
   */
  source?: OrderSource

  customers?: {
    save(write: Write<CustomerDocument>): Promise<RemoteRecord>
    /**
     * With this, the remote keeps customers of its own, and each order waits for its customer. Of
     * several with one email the first is taken, so put first the one that staff really use.
     */
    find?(query: { email: string } | TypedQuery): Promise<RemoteRecord[]>
    /**
     * Called when a `save` has failed with the code `customer_gone`, because staff have merged,
     * deleted or retired this customer. It gives the one who took their place, if it can tell: by the
     * document's `external_id`, or by whose the customer's earlier `orders` now are.
     */
    successorOf?(query: {
      customer: RemoteRecord
      external_id: string
      orders: RemoteRecord[]
    }): Promise<RemoteRecord | null>
  }
  orders?: {
    /**
     * Also cancels, when `status` is "canceled", even an order that it has yet to create.
     * `customer` is `null` if the order has none, or was linked: then leave the remote's as it is.
     * A line that the remote lacks takes one that staff have added for the same product, if there is one.
     */
    save(write: OrderWrite): Promise<RemoteRecord>
    /** Finds an order that reached the remote by another road. */
    find?(query: OrderQuery | TypedQuery): Promise<RemoteRecord[]>
    /**
     * For a backfill: throws what `save` would for a new order, or if its `fulfilled` goods could
     * not then be marked as shipped. It writes nothing.
     */
    check?(document: OrderDocument): Promise<void>
    /** What `save` and the invoices would book for a new order. It throws what `save` would, and writes nothing. */
    preview?(document: OrderDocument): Promise<Booking>
    /** The remote knows orders by Medusa's ids, so one from before the start date needs no link. */
    uses_store_ids?: boolean
  }
  payments?: Bookkeeper<CashDocument>
  invoices?: Bookkeeper<BillDocument>
  credits?: Bookkeeper<BillDocument>
  refunds?: Bookkeeper<CashDocument>
  /**
   * Sets the order's open amounts against each other. Called after each payment, invoice, credit
   * note and refund; it may be repeated, and two calls for one order may overlap.
   */
  settle?(books: OrderBooks): Promise<void>
  /** What staff have entered. Without it, a document is booked unseen and nothing is followed. */
  holdings?: HoldingsSource
  /** Reads orders, payments and refunds. Without it, a reconciliation can only trust the ledger. */
  list?: Listing
  /** Lists what `save` has created lately. Without it, a restored store cannot see what it has lost. */
  created?: CreatedListing

  shipments?: {
    /** Shipments that have left, those made by `save` included. Returns are not shipments. */
    list?(query: Changes): Pages<RemoteShipment>
    /**
     * Ships in the remote what the store has fulfilled. Called again when tracking changes. If only
     * staff can enter it, as with serial numbers, fail with the code `ship_in_remote`.
     */
    save?(write: Write<ShipmentDocument> & OfRemoteOrder): Promise<RemoteRecord>
  }
  returns?: {
    /** Receives goods that have come back to the store. The flows look in `holdings` first. */
    save(write: Write<ReturnDocument> & OfRemoteOrder): Promise<RemoteRecord>
    /** A credit note puts its `restock` into stock, so `save` is called only for a return that gets none. */
    by_credit_note?: boolean
  }
  /** Without it, a product that has the SKU of one of the store's kits is taken to be the same kit. */
  kits?: KitSource
  statuses?: {
    list?(query: Changes): Pages<RemoteStatus>
    /** With a `status` look-up, only mapped statuses are saved. */
    save?(write: Write<StatusDocument> & OfRemoteOrder): Promise<RemoteRecord>
  }
  /** Brings shipments and stock sooner than the poll that runs each minute. */
  watch?: {
    /** How often to look, at least 5. */
    seconds: number
    /** One cheap request: whether either may have changed at or after `since`. Without it, each look is a poll. */
    hasChanges?(since: Date): Promise<boolean>
  }
  /** Products and their prices, which the store takes if the merchant asks for that. */
  catalogue?: CatalogueSource
  /** Stock has one owner: either the remote's levels are read, or the store's are sent. */
  stock?: StockSource | { save(write: Write<StockDocument>): Promise<RemoteRecord> }
}

/**
 * A request to make the remote's record equal to `document`. It may be repeated after any
 * failure, a lost reply included, and must then leave one record: without `remote`, find the
 * record by `document.external_id` or create it under that id, and finish any step left undone.
 * Throw `validation` for a change that the remote cannot take; never accept it silently.
 */
export interface Write<Sent> {
  document: Sent
  /** What the last `save` returned, or what was linked; `null` at first. */
  remote: RemoteRecord | null
  /** What the remote holds, unless that is in doubt. Fields that are the same need no write. */
  previous: Sent | null
  /** The same until the remote accepts or refuses this very document, also after a restore. */
  intent: { id: string; created_at: string }
}

export interface OrderWrite extends Write<OrderDocument> {
  customer: RemoteRecord | null
  /**
   * `keep`: staff have edited the lines and the merchant has accepted that, so write only the rest.
   * `restore`: make the lines the document's again, whatever `previous` says. That takes off what
   * staff have added, and puts back on the delivery what they have given up on.
   */
  staff_edits?: "keep" | "restore"
  /** The lines that need no shipping were invoiced when they were paid. A cancellation's credit note follows. */
  invoiced_on_payment?: boolean
}

/** An order in the remote's own words. What it cannot say before it books is `null`. */
export interface Booking {
  facts: { label: string; value: string }[]
  lines: (OrderLine & {
    booked: { product: string | null; taxes: string[] | null; account: string | null }
  })[]
}

export interface RemoteRecord {
  id: string
  /** The name by which the remote's users know it: "S00042". */
  number?: string
  url?: string
  /** Read back from the remote, not copied: a difference from the document is a problem. */
  total?: string
  tax_total?: string
  currency_code?: string
  /** From `orders.find`, if `save` made it under this id: it is then saved again, not linked. */
  external_id?: string
  /** From a `find`: it is cancelled, void, closed or only a draft, so it counts for nothing. */
  inactive?: boolean
  /** From `orders.find`, to tell the store's order from another channel's with the same number. It is not stored. */
  placed?: {
    /** When it was entered in the remote, as an ISO 8601 instant. */
    at: string
    customer: { id: string; name: string | null; email: string | null }
  }
  /** The location at which the remote sets an order's goods aside. Without it, that is wherever the store does. */
  location_id?: string
  /** An order's remote line ids, by the store's. */
  lines?: Record<string, string>
  /** Small facts that the connector wants back later. No personal data. */
  data?: Record<string, unknown>
}

export type OrderQuery = Pick<OrderDocument, "id" | "reference"> & { external_id?: string }

/** An id or a number, as a person typed it to link a record. */
export interface TypedQuery {
  text: string
}

export interface OfRemoteOrder {
  order: RemoteRecord
}

/** What the remote holds for one order so far, oldest first. */
export interface OrderBooks extends OfRemoteOrder {
  customer: RemoteRecord | null
  payments: RemoteRecord[]
  /** Ours, and those of staff that stand for ours. Empty if the connection leaves billing to the remote. */
  invoices: RemoteRecord[]
  credits: RemoteRecord[]
  refunds: RemoteRecord[]
}

/**
 * Posts one kind of accounting document, which never changes afterwards. All come after their
 * order; an invoice also after its shipment and the invoices before it, a credit note after its
 * invoices, and a refund after its payments and credit notes. The flows look in `holdings` first, and
 * an invoice has only what staff have not invoiced. It must still deduct their prepayment invoices,
 * and give back its totals as they are before that deduction.
 */
export interface Bookkeeper<Sent> {
  save(write: Write<Sent> & { books: OrderBooks }): Promise<RemoteRecord>
  find?(query: TypedQuery): Promise<RemoteRecord[]>
  /** For a remote where `save` can leave a draft behind: deletes that, unless it has been posted since. */
  dropDraft?(draft: RemoteRecord): Promise<void>
  /** The document as the remote prints it for the customer. */
  pdf?(record: RemoteRecord): Promise<Uint8Array>
}

export interface RemoteChoice {
  id: string
  label: string
}

export interface Lookup<Value> {
  /** Each value's exact matches, in the values' order. Only a single match is ever used. */
  match(values: readonly Value[]): Promise<RemoteChoice[][]>
  /** For ids that the merchant has mapped: the successor of each that staff have retired and replaced. */
  successors?(ids: string[]): Promise<Map<string, string>>
  /** Up to 50 or so for a person to pick from; `text` may be empty. */
  search(text: string): Promise<RemoteChoice[]>
  /**
   * Those of up to 1,000 ids that can be mapped to, with the labels that `search` gives. An id may be
   * any text that a person typed. Without this, a mapping is not checked until it is used.
   */
  byIds?(ids: string[]): Promise<RemoteChoice[]>
}

/** Everything changed at or after `since`, which already allows for overlap; or all of one order. */
export type Changes = { since: Date } | OfRemoteOrder
export type Pages<Item> = AsyncIterable<Item[]>

export interface RemoteShipment {
  id: string
  number?: string
  url?: string
  order_id: string
  location_id: string | null
  /** An ISO 8601 instant. It tells which shipments of a linked order were invoiced by others. */
  shipped_at?: string
  /** That of the document, if `save` made it: needed where `save` can fail after shipping. */
  external_id?: string
  /** `line_id` is a value of the order's `lines`; `product_id` serves for a linked order. */
  lines: {
    line_id: string | null
    product_id: string
    /** How staff know the product, such as its SKU and name. */
    product_label?: string
    /** In the unit that the store sells. A kit counts for the shipment that completes it. */
    quantity: number
  }[]
  tracking: Tracking[]
}

export interface RemoteStatus {
  order_id: string
  /** An id of the `status` look-up's choices, or a `StoreStatus` if there is no such look-up. */
  status: string
}

export interface StockSource {
  /** Products whose stock may have changed at or after `since`. */
  changed(query: { since: Date }): Pages<{ product_id: string; sku: string | null }>
  /**
   * `available` is what is on hand less all that confirmed orders have yet to ship, and may be
   * negative. Leave out a product that the remote does not know, or keeps no stock of.
   */
  read(query: { location_id: string; product_ids: string[] }): Promise<StockLevel[]>
}

export interface StockLevel {
  product_id: string
  /** Of a kit, it is how many its components make. */
  available: number
  /** Of a kit: its components that have a stock, each with the `quantity` that one kit takes. */
  components?: { product_id: string; quantity: number; available: number }[]
}
