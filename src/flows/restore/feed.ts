import { isNextOrderNumber } from "../../medusa/read/order-numbers"
import { queueService } from "../../modules/queue"
import { findLatestTask } from "../batches"
import { acceptServer, lastSeenOnEarlierServer, SERVER_CURSOR } from "../changes/database-server"
import type { Session } from "../connections/session"
import { RECONCILE_RESTORE } from "../reconcile"
import { type Feed, OVERLAP_MS } from "../records/feeds"
import { findLost, type LostRecord, retireNumbers } from "./lost"

/** Leaves out the orders that were lost already when a person last declared the store live. */
async function findNewlyLost(session: Session, since: Date): Promise<LostRecord[]> {
  const filter = { connection_id: session.connection.id, kind: RECONCILE_RESTORE }
  const check = await findLatestTask(session.container, filter)
  const lost = await findLost(session, "order", since)
  const wentLive = check ? Date.parse(check.created_at) : 0
  return lost.filter(({ created_at }) => Date.parse(created_at) > wentLive)
}

/** Tells a restore or a copy from a restart or a failover, by whether the remote is ahead of the store. */
export const restoreFeed: Feed = {
  name: SERVER_CURSOR,
  title: "Look for orders that the database has lost",
  subject: "lost orders",
  isDue: async (session) => !!(await lastSeenOnEarlierServer(session)),

  async poll(session) {
    const lastSeen = await lastSeenOnEarlierServer(session)
    if (!lastSeen) return
    const lost = await findNewlyLost(session, new Date(+lastSeen - OVERLAP_MS))
    // Another store may send to the same account, with numbers of its own.
    for (const { reference, created_at } of lost) {
      if (!(await isNextOrderNumber(session.sync.db, reference ?? "", created_at))) continue
      await retireNumbers(session, lost)
      return queueService(session.container).operations.declareRestored(created_at)
    }
    await acceptServer(session)
  },
}
