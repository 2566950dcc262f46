import { findConnector } from "../../connectors/registry"
import type { SyncModuleService } from "../../modules/sync"
import type { Connection } from "../../modules/sync/types"
import type { PlaceToCheck } from "../../types/operations"

function kindOf({ connector }: Connection): PlaceToCheck["kind"] {
  const { imports, account } = findConnector(connector) ?? {}
  if (imports) return "shop"
  // A remote without an account of its own only receives messages.
  return account?.length === 0 ? "receiver" : "erp"
}

/**
 * Earlier releases remembered no removal. What remains of those connections is a hidden queue,
 * which has the name and the period but not the connector.
 */
const REMOVED = `
  select json_build_object(
    'connection_id', id, 'connection_name', coalesce(r.name, q.label, id), 'connector', r.connector, 'kind', 'removed',
    'added_at', coalesce(r.added_at, q.created_at), 'removed_at', coalesce(r.removed_at, q.deleted_at, q.updated_at)
  ) as place
  from queue_hub_removed_connection r full join (select * from queue_hub_queue where id ^@ 'conn_') q using (id)
  where id not in (select id from queue_hub_connection) order by id`

/** Every remote that the store has or had, since the ledger knows only what went through Queue Hub. */
export async function listPlaces(sync: SyncModuleService): Promise<PlaceToCheck[]> {
  const present = (await sync.allConnections()).map((connection) => ({
    connection_id: connection.id,
    connection_name: connection.name,
    connector: connection.connector,
    kind: kindOf(connection),
    added_at: connection.created_at.toISOString(),
    removed_at: null,
  }))
  const removed = await sync.db.query<{ place: PlaceToCheck }>(REMOVED)
  return [...present, ...removed.map(({ place }) => place)]
}
