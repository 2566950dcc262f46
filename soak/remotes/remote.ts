import type { ProxiedRequest, Proxy } from "../../scripts/proxy"
import type { Books, Quantities } from "../check/books"
import type { Location } from "../shop"

/** A system that the store syncs with, and what its own staff can see and do there. */
export interface Remote {
  name: string
  connector: string
  /** Whose orders it gets. The default is all. */
  location?: Location
  /** The store reaches it only through this. */
  proxy: Proxy
  config: Record<string, string>
  isWrite(request: ProxiedRequest): boolean
  expireKey(): Promise<void>
  /** Gives the changes to `config`. */
  issueKey(): Promise<Record<string, string>>
  /** Ships the order if just these quantities are waiting to go, and says whether it did. */
  ship?(reference: string, quantities: Quantities): Promise<boolean>
  /** The number of the order's invoice, in an ERP that has one. A draft is posted first. */
  postedInvoiceOf?(reference: string): Promise<string | undefined>
  read(): Promise<Books>
  /** Damages three orders, which are named by their numbers in the store. */
  plant(references: Record<"lost" | "doubled" | "wrong", string>): Promise<void>
  /** Counts one more unit into an ERP's warehouse. */
  addToStock?(sku: string): Promise<void>
}
