import type { Pages } from "./contract"
import type { ListedEntity, ListedRecord } from "./listing"

export interface CreatedQuery {
  entity: ListedEntity
  since: Date
}

export interface CreatedRecord extends Omit<ListedRecord, "order_id"> {
  /** That of the document from which `save` made it. */
  external_id: string
  /** The store's number for the order, or for the order of a payment or refund, if the remote kept it. */
  reference: string | null
  /** When the remote created it, whatever day it is booked on. */
  created_at: string
}

/**
 * The records that `save` has created since a time, so that a restored store can see what it has
 * lost. Those under external ids of other programs may be among them, and are ignored.
 */
export type CreatedListing = (query: CreatedQuery) => Pages<CreatedRecord>
