import type { MedusaContainer } from "@medusajs/framework/types"
import type { Loop } from "../../modules/queue"
import { hasStarted, openSessions, type Session } from "../connections/session"
import { allEntities } from "../records/registry"
import { SWEEP_CURSOR } from "./compare"
import { activeFeeds } from "./poll"

async function loopsOf(session: Session): Promise<Loop[]> {
  const { sync, connection } = session
  const { id, name, start_date, scope_changed_at } = connection
  const movedAt = await sync.cursors.lastMoves(connection)
  // A loop that has only just been switched on is not late.
  const loop = (
    key: string,
    label: string,
    finished_at: Date | undefined,
    queue?: string,
  ): Loop => ({
    key: `${id}:${key}`,
    label: `${label} of "${name}"`,
    queue,
    finished_at: new Date(Math.max(+(finished_at ?? 0), +scope_changed_at, +start_date)),
  })

  const loops: Loop[] = []
  for (const entity of allEntities()) {
    const finished_at = await entity.ownPoll?.lastFinished(session)
    if (finished_at) loops.push(loop(entity.name, `The ${entity.name} poll`, finished_at, id))
  }
  if (!hasStarted(session)) return loops
  loops.push(loop(SWEEP_CURSOR, "The sweep", movedAt.get(SWEEP_CURSOR)))
  // A bulk feed waits for the off-peak window, which is no fault.
  for (const feed of activeFeeds(session).filter(({ bulk }) => !bulk)) {
    if ((await feed.isDue?.(session)) ?? true)
      loops.push(
        loop(feed.name, `The poll for ${feed.subject ?? feed.name}`, movedAt.get(feed.name), id),
      )
  }
  return loops
}

/** Each connection's sweep and polls, with when each last finished, for the health check. */
export async function listLoops(container: MedusaContainer): Promise<Loop[]> {
  return (await Promise.all((await openSessions(container)).map(loopsOf))).flat()
}
