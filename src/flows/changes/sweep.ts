import type { MedusaContainer } from "@medusajs/framework/types"
import { buildIndexes } from "../../medusa/indexes"
import { requireMatchingSchema } from "../../medusa/schema"
import { finishesWithin } from "../../modules/queue/within"
import { syncService } from "../../modules/sync"
import type { Connection } from "../../modules/sync/types"
import { sealPaths } from "../connections/secret-paths"
import { hasStarted, openSession, refuse, type Session } from "../connections/session"
import { enqueuePoll } from "../records/feeds"
import { allEntities } from "../records/registry"
import { statusesFeed } from "../statuses/feed"
import { lowerRivalsOfUnread } from "../stock/unread"
import { compareRecentChanges, findVanishedOrders } from "./compare"
import { noteServer } from "./database-server"
import { continueFullPass } from "./full-pass"
import { schedulePolls } from "./poll"
import { reconsiderUnreleased, recoverStrays, resumeSwitchedOn } from "./recover"

/** Recent changes come before the full pass, so that they are never taken for bulk work. */
const STEPS = [
  recoverStrays,
  compareRecentChanges,
  findVanishedOrders,
  continueFullPass,
  resumeSwitchedOn,
  reconsiderUnreleased,
]

/** How long a person who asks for a sweep waits for the indexes. Their build then goes on. */
const INDEX_PATIENCE_MS = 3000

/** Any job of a connection that cannot work fails, which puts its queue on hold with the reason. */
export function provokeHold(container: MedusaContainer, { id }: Connection): Promise<void> {
  return enqueuePoll(container, id, statusesFeed)
}

async function openOrHold(
  container: MedusaContainer,
  connection: Connection,
): Promise<Session | undefined> {
  try {
    return openSession(container, connection)
  } catch {
    return void (await provokeHold(container, connection))
  }
}

/** Enqueues the connection's polls that are due. It calls no remote, and takes no time to speak of. */
export async function schedulePulls(
  container: MedusaContainer,
  connection: Connection,
): Promise<void> {
  const session = await openOrHold(container, connection)
  if (!session) return
  await schedulePolls(session)
  for (const entity of allEntities()) await entity.ownPoll?.schedule(session)
}

/** Compares the store with one connection's ledger, and returns how many jobs that enqueued. */
export async function sweepConnection(
  container: MedusaContainer,
  connection: Connection,
): Promise<number> {
  const session = await openOrHold(container, connection)
  if (session) await sealPaths(session.sync, connection)
  if (!session || !hasStarted(session)) return 0
  await noteServer(session)
  let count = 0
  for (const step of STEPS) count += await step(session)
  await lowerRivalsOfUnread(session)
  return count
}

/** Waits for all, so that one connection's fault stops no other, and then throws the first fault. */
export async function forEachConnection<Result>(
  connections: Connection[],
  work: (connection: Connection) => Promise<Result>,
): Promise<Result[]> {
  const results = connections.map(work)
  await Promise.allSettled(results)
  return Promise.all(results)
}

/** For a person who asks for a sweep now. Returns how many jobs it enqueued. */
export async function sweep(
  container: MedusaContainer,
  connections: Connection[],
): Promise<number> {
  await requireMatchingSchema(container).catch(refuse)
  const counts = await forEachConnection(connections, async (connection) => {
    await schedulePulls(container, connection)
    return sweepConnection(container, connection)
  })
  // The sweep that runs each minute reports a build that fails.
  const building = connections.length ? buildIndexes(syncService(container).db) : Promise.resolve()
  await finishesWithin(
    INDEX_PATIENCE_MS,
    building.catch(() => {}),
  )
  return counts.reduce((sum, count) => sum + count, 0)
}
