import DataLoader from "dataloader"
import { finishesWithin } from "../../modules/queue/within"
import type { SyncModuleService } from "../../modules/sync"
import type { LedgerRecord, RecordKey } from "../../modules/sync/ledger"
import type { Connection } from "../../modules/sync/types"
import { readCustomers, type StoreCustomer } from "../../medusa/read/customers"
import { readItems, type StoreItem } from "../../medusa/read/inventory"
import { readOrders } from "../../medusa/read/orders"
import type { StoreOrder } from "../../medusa/types"

type Loader<Value, Key = string> = DataLoader<Key, Value | undefined>

/** Jobs that start together share one query for each of these. Nothing is cached. */
interface Loaders {
  connection: Loader<Connection>
  record: Loader<LedgerRecord, RecordKey>
  order: Loader<StoreOrder>
  customer: Loader<StoreCustomer>
  item: Loader<StoreItem>
}

const OPTIONS = { cache: false, maxBatchSize: 200 }
const made = new WeakMap<SyncModuleService, Loaders>()

/** A query that takes longer than this may be stuck, and the next one no longer waits for it. */
const LONGEST_WAIT_MS = 250

/** Loads that arrive during a query share the next one, since planning a query costs more than running it. */
function byId<Row extends { id: string }>(
  read: (ids: readonly string[]) => Promise<Row[]>,
): Loader<Row> {
  let running: Promise<unknown> = Promise.resolve()
  return new DataLoader(
    async (ids) => {
      const reading = read(ids)
      running = finishesWithin(LONGEST_WAIT_MS, Promise.allSettled([reading]))
      const rows = new Map((await reading).map((row) => [row.id, row]))
      return ids.map((id) => rows.get(id))
    },
    { ...OPTIONS, batchScheduleFn: (run) => void running.then(() => setImmediate(run)) },
  )
}

export function loaders(sync: SyncModuleService): Loaders {
  const known = made.get(sync) ?? {
    connection: byId(() => sync.allConnections()),
    record: new DataLoader((keys: readonly RecordKey[]) => sync.ledger.find(keys), OPTIONS),
    order: byId((ids) => readOrders(sync.db, ids)),
    customer: byId((ids) => readCustomers(sync.db, ids)),
    item: byId((ids) => readItems(sync.db, ids)),
  }
  made.set(sync, known)
  return known
}
