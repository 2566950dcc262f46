import { eraseByEmail } from "../../flows/erasure"
import { sweep } from "../../flows/changes/sweep"
import { queueService } from "../../modules/queue"
import { invalid } from "../../modules/queue/validate"
import { syncService } from "../../modules/sync"
import { singleStepWorkflow } from "../single-step"

export const eraseWorkflow = singleStepWorkflow(
  "queue-hub-erase",
  ({ email, actor }: { email: string; actor: string }, container) =>
    eraseByEmail(container, email, actor),
)

/** For one connection's queue, or all. */
export const sweepWorkflow = singleStepWorkflow(
  "queue-hub-sweep",
  async ({ queue }: { queue?: string }, container) => {
    const all = await syncService(container).allConnections()
    const connections = all.filter(({ id }) => id === (queue ?? id))
    if (queue && !connections.length) throw invalid(`The queue "${queue}" is no connection's`)
    return { connections: connections.length, enqueued: await sweep(container, connections) }
  },
)

/** Returns the names of the connections that no key opens. */
export const rotateKeyWorkflow = singleStepWorkflow(
  "queue-hub-rotate-key",
  async (_input: object, container): Promise<{ rotated: number; unreadable: string[] }> => {
    const sync = syncService(container)
    const box = sync.secrets
    const byKey = Map.groupBy(await sync.allConnections(), ({ secrets }) => box.keyOf(secrets))
    const outdated = byKey.get("previous") ?? []
    for (const { id, secrets } of outdated) {
      // An edit in between has sealed them anew already.
      await sync.db.query(
        "update queue_hub_connection set secrets = ? where id = ? and secrets = ?",
        [box.seal(box.open(secrets)), id, secrets],
      )
      await queueService(container).probeNow(id)
    }
    return {
      rotated: outdated.length,
      unreadable: (byKey.get("unknown") ?? []).map(({ name }) => name),
    }
  },
)
