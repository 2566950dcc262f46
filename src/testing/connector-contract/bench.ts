import assert from "node:assert/strict"
import { randomUUID } from "node:crypto"
import type * as Contract from "../../connectors/contract"
import type { OrderDocument, StoreValue } from "../../connectors/documents"
import type { HttpClient } from "../../connectors/http"
import { JobError } from "../../modules/queue/job-error"
import { connect, httpFor, losingReply } from "./context"
import { Samples } from "./samples"
import type { ContractOptions, RemoteBooks } from "./types"

export interface PlacedOrder {
  document: OrderDocument
  record: Contract.RemoteRecord
  customer: Contract.RemoteRecord | null
  books: Contract.OrderBooks
}

export function writeOf<Sent>(
  document: Sent,
  remote: Contract.RemoteRecord | null = null,
  previous: Sent | null = null,
): Contract.Write<Sent> {
  const intent = { id: randomUUID(), created_at: new Date().toISOString() }
  return { document, remote, previous, intent }
}

/** A record need not carry totals, but those that it carries must be the document's. */
export function assertTotals(
  record: Contract.RemoteRecord,
  expected: { total: string; tax_total?: string; currency_code: string },
): void {
  assert.ok(record.id, "The record has no id")
  for (const field of ["total", "tax_total"] as const) {
    if (record[field] && expected[field]) {
      assert.equal(Number(record[field]), Number(expected[field]), `The remote's ${field} differs`)
    }
  }
  if (record.currency_code) assert.equal(record.currency_code, expected.currency_code)
}

export function assertFails(
  attempt: Promise<unknown>,
  ...kinds: JobError["kind"][]
): Promise<void> {
  return assert.rejects(attempt, (error) => {
    assert.ok(JobError.is(error), `Expected a JobError, but got ${error}`)
    assert.ok(kinds.includes(error.kind), `Expected ${kinds}, but got ${error.kind}: ${error}`)
    return true
  })
}

/** What each case works with. */
export class Bench {
  readonly samples: Samples
  readonly remote: Contract.Remote

  constructor(
    readonly options: ContractOptions,
    private readonly memory: Map<string, unknown>,
  ) {
    this.samples = new Samples(options)
    this.remote = this.connect(httpFor(options))
  }

  connect(http: HttpClient): Contract.Remote {
    const config = this.options.connector.config.parse(this.options.config())
    return connect(this.options, { config, http, memory: this.memory })
  }

  async remoteId(kind: "sku" | "location", value: StoreValue): Promise<string> {
    const chosen = this.options.mappings?.()[kind]?.[value.key]
    const id = chosen ?? (await this.remote.lookups?.[kind]?.match([value]))?.[0][0]?.id
    assert.ok(id, `No match for ${kind} "${value.key}": add a mapping`)
    return id
  }

  /** A new order and its customer, of which only the customer is in the remote. */
  async draftOrder(): Promise<Pick<PlacedOrder, "document" | "customer">> {
    const buyer = this.samples.customer()
    const { customers } = this.remote
    const customer = customers?.find ? await customers.save(writeOf(buyer)) : null
    return { document: this.samples.order(buyer), customer }
  }

  async placeOrder(): Promise<PlacedOrder> {
    const { document, customer } = await this.draftOrder()
    const record = await this.remote.orders!.save({ ...writeOf(document), customer })
    const books = { order: record, customer, payments: [], invoices: [], credits: [], refunds: [] }
    return { document, record, customer, books }
  }

  /** Compares the given parts of the remote's books, if there is a back office to read them. */
  async assertBooks(order: OrderDocument, expected: Partial<RemoteBooks>): Promise<void> {
    const books = await this.options.back_office?.books(order.reference)
    if (!books) return
    // Through JSON, since a test runner may give each module its own `Array`.
    const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value))
    assert.deepEqual(
      plain(books),
      plain({ ...books, ...expected, ...(!books.to_ship && { to_ship: undefined }) }),
    )
  }

  /**
   * Makes a new write for each request that the write takes, loses the reply to that request, and
   * repeats the write as the queue would.
   */
  async losingEachReply(
    prepare: () => Promise<{
      save(remote: Contract.Remote): Promise<Contract.RemoteRecord>
      check(record: Contract.RemoteRecord): Promise<void>
    }>,
  ): Promise<void> {
    for (let index = 0, lost = true; lost; index++) {
      const { save, check } = await prepare()
      const http = losingReply(httpFor(this.options), index, this.options.is_write)
      const first = await save(this.connect(http)).catch((error) => {
        if (!http.lost || !JobError.is(error) || error.kind !== "network") throw error
      })
      const record = await save(this.remote)
      if (first) assert.equal(record.id, first.id, "A repeated write made a second record")
      await check(record)
      lost = http.lost
    }
  }
}
