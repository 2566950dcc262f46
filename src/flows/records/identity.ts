import type { Document } from "../../connectors/documents"
import type { Entity } from "../../modules/sync/ledger"

/** The store's id of a document, and the one under which a remote can find it again. */
export function identity(entity: Entity, id: string): Document {
  return { id, external_id: `${entity}-${id}`.replaceAll(/[^\w-]/g, "_") }
}
