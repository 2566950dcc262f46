import { z } from "@medusajs/framework/zod"
import { listLoops } from "../../flows/changes/loops"
import {
  forEachConnection,
  provokeHold,
  schedulePulls,
  sweepConnection,
} from "../../flows/changes/sweep"
import { finishErasures } from "../../flows/erasure"
import { buildIndexes, findMissingIndexes } from "../../medusa/indexes"
import { schemaMismatch } from "../../medusa/schema"
import {
  type JobContext,
  queueService,
  registerJobType,
  registerLoopSource,
} from "../../modules/queue"
import { syncService } from "../../modules/sync"

// Each minute one job hands out the parts of the sweep as jobs of their own, so that a part which
// is slow or stuck holds up no other.

const part = z.object({
  connection_id: z.string().optional(),
  chore: z.enum(["erasures", "indexes"]).optional(),
})
type Part = z.output<typeof part>

async function handOutParts({ container, job }: Omit<JobContext, "payload">): Promise<void> {
  const sync = syncService(container)
  await queueService(container).updateQueue(job.queue, { label: "Background checks" })
  const connections = await sync.allConnections()
  if (await schemaMismatch(container)) {
    await forEachConnection(connections, (connection) => provokeHold(container, connection))
    return
  }
  const missing = connections.length ? await findMissingIndexes(sync.db) : []
  const indexes = {
    payload: { chore: "indexes" },
    key: "indexes",
    title: "Build the sweep's indexes",
  } as const
  await sweepJob.enqueueMany(container, [
    ...connections.map(({ id, name }) => ({
      payload: { connection_id: id },
      key: id,
      title: `Look for changes that "${name}" has not been told of`,
    })),
    { payload: { chore: "erasures" }, key: "erasures", title: "Finish erasures" },
    ...(missing.some(({ mayBuild }) => mayBuild) ? [indexes] : []),
  ])
  await forEachConnection(connections, (connection) => schedulePulls(container, connection))
}

async function runPart(
  { connection_id, chore }: Part,
  { container }: Omit<JobContext, "payload">,
): Promise<unknown> {
  const sync = syncService(container)
  if (await schemaMismatch(container)) return undefined
  if (chore === "indexes") return buildIndexes(sync.db)
  if (chore === "erasures") return finishErasures(container)
  const connection = (await sync.allConnections()).find(({ id }) => id === connection_id)
  const enqueued = connection && (await sweepConnection(container, connection))
  return enqueued ? { enqueued } : undefined
}

// It gives up at once, since the next minute revives it and a long backoff would not.
const sweepJob = registerJobType({
  name: "sync.sweep",
  label: "Sweep",
  priority: 2,
  schedule: "* * * * *",
  payload: part,
  quiet: true,
  max_attempts: 1,
  timeout_seconds: 3600,
  title: () => "Look for changes that no event announced",
  async handler({ payload, ...context }): Promise<unknown> {
    if (!payload.connection_id && !payload.chore) return handOutParts(context)
    // After a crash it would run alone, and hold up all other jobs. The next minute does the work.
    return context.alone ? undefined : runPart(payload, context)
  },
})

registerLoopSource({ list: listLoops })
