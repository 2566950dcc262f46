import type { BackOffice } from "../../src/testing"
import type { SetMappingBody } from "../../src/types/sync"
import type { Region } from "./catalogue"
import type { ErpStaff } from "./staff"

/**
 * All that these suites know of an ERP. Before they start, it needs the catalogue's currencies and
 * taxes, and a stock location that matches, or is mapped to, the store's "Warehouse".
 */
export interface ErpSite {
  connector: string
  url(): string
  /** The connection's config, given the address of the proxy that stands in front of `url`. */
  config(url: string): Record<string, unknown>
  /** Only the replies to writes are dropped. */
  isWrite(request: { method: string; url: string }): boolean
  /** For what does not match by itself. */
  mappings?(store: { location_id: string; shipping_option_id: string }): SetMappingBody[]
  /** Files for the store to load, and variables for it to see. */
  store?(): { extensions?: string[]; env?: Record<string, string> }
  /** The catalogue's regions that it can keep books for. The default is all. */
  regions?: Region[]
  /** How many random orders there are unless RANDOM_ORDERS says. The default is 25. */
  random_orders?: number
  /** A second ERP of the same kind, which gets the same orders and ships half of the random ones. */
  twin?: Pick<ErpSite, "url" | "config" | "back_office" | "setStock">
  /** Switches its own kinds of fault on or off. */
  misbehave?(isOn: boolean): void
  back_office: BackOffice
  staff: ErpStaff
  /** Creates the product if it is new, and sets what is on hand. */
  setStock(sku: string, quantity: number): Promise<unknown>
  /** Confirms an order from another sales channel. */
  sell(quantities: Record<string, number>): Promise<unknown>
}
