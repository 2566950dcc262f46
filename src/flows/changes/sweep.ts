import type { MedusaContainer } from "@medusajs/framework/types"
import { ensureIndexes } from "../../medusa/indexes"
import { requireMatchingSchema } from "../../medusa/schema"
import { syncService } from "../../modules/sync"
import type { Connection } from "../../modules/sync/types"
import { hasStarted, openSession, refuse, type Session } from "../connections/session"
import { enqueuePoll } from "../records/feeds"
import { allEntities } from "../records/registry"
import { statusesFeed } from "../statuses/feed"
import { catchUpWithScope, compareRecentChanges, findVanishedOrders } from "./compare"
import { schedulePolls } from "./poll"
import { recoverStrays, resumeSwitchedOn } from "./recover"

/** Recent changes come before catching up, so that they are never taken for bulk work. */
const STEPS = [
  recoverStrays,
  compareRecentChanges,
  catchUpWithScope,
  resumeSwitchedOn,
  findVanishedOrders,
]

async function sweepOne(session: Session): Promise<number> {
  let count = 0
  for (const step of STEPS) count += await step(session)
  return count
}

/** Any job of a connection that cannot work fails, which puts its queue on hold with the reason. */
export function provokeHold(container: MedusaContainer, { id }: Connection): Promise<void> {
  return enqueuePoll(container, id, statusesFeed)
}

/** Sweeps the connections, and returns how many jobs that enqueued. One's fault stops no other. */
export async function sweep(
  container: MedusaContainer,
  connections: Connection[],
): Promise<number> {
  await requireMatchingSchema(container).catch(refuse)
  const sessions: Session[] = []
  for (const connection of connections) {
    try {
      sessions.push(openSession(container, connection))
    } catch {
      await provokeHold(container, connection)
    }
  }
  const started = sessions.filter(hasStarted)
  const polls = await Promise.allSettled([
    ...started.map(schedulePolls),
    ...sessions.flatMap((session) => allEntities().map((one) => one.schedulePull?.(session))),
  ])
  const sweeps = await Promise.allSettled(started.map(sweepOne))
  // Last, since a build waits for every transaction that is open.
  if (sessions.length) await ensureIndexes(syncService(container).db)

  const failure = [...polls, ...sweeps].find((result) => result.status === "rejected")
  if (failure) throw failure.reason
  return sweeps.reduce(
    (count, result) => count + (result.status === "fulfilled" ? result.value : 0),
    0,
  )
}
