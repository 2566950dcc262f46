import { z } from "@medusajs/framework/zod"
import { captureText } from "../capture"
import type { Sql } from "../database"
import type { Engine } from "../engine"
import { withoutStatement } from "../failed-statement"
import { registry, typePriority } from "../registry"
import { priority, typeName, type Settings } from "../settings"
import { REFUSED } from "../sql/enqueue"
import type { EnqueuedJob, JobInput } from "../types"
import { awaitedIds, invalid, runAt, shortText, validate } from "../validate"

const MAX_PAYLOAD_BYTES = 1024 * 1024
const MAX_BULK_JOBS = 10_000
const MAX_BULK_BYTES = 100 * MAX_PAYLOAD_BYTES

const inputSchema = z.strictObject({
  type: z.string(),
  payload: z.unknown().optional(),
  key: shortText.nullish(),
  lane: shortText.nullish(),
  after: awaitedIds.nullish(),
  run_at: runAt.nullish(),
  priority: priority.nullish(),
  queue: typeName.nullish(),
  bulk: z.boolean().nullish(),
  item_type: shortText.nullish(),
  relation_id: shortText.nullish(),
  reference: shortText.nullish(),
  title: z.string().nullish(),
  revive: z.boolean().nullish(),
})

function serialise(payload: unknown, type: string): string {
  let json: string
  let bytes: number
  try {
    json = JSON.stringify(payload)
    bytes = Buffer.byteLength(json)
  } catch (error) {
    throw invalid(`The payload of "${type}" is not JSON: ${(error as Error).message}`)
  }
  if (bytes > MAX_PAYLOAD_BYTES) {
    throw invalid(`The payload of "${type}" is ${bytes} bytes; the limit is 1 MB`)
  }
  return json
}

/** A `queue_hub_new_job`. */
function toRow(
  input: JobInput,
  defaults: Settings,
): { queue: string; payload: string } & Record<string, unknown> {
  const job = validate(inputSchema, input, "job")
  const type = registry.types.get(job.type)
  if (!type) {
    throw invalid(
      `Unknown job type "${job.type}". Register it with registerJobType, in a file under src/workflows.`,
    )
  }
  const payload = serialise(job.payload === undefined ? {} : job.payload, type.name)
  // Checked as the handler will get it, after the trip through JSON.
  const stored = (type.payload || type.title) && JSON.parse(payload)
  const parsed = type.payload ? validate(type.payload, stored, `payload of "${type.name}"`) : stored
  const title = job.title ?? type.title?.(parsed)
  return {
    ...job,
    payload,
    queue: job.queue ?? type.queue,
    priority: job.priority ?? typePriority(type, defaults),
    own_priority: job.priority != null,
    after: job.after?.length ? job.after : undefined,
    bulk: job.bulk ?? type.bulk ?? false,
    revive: job.revive ?? true,
    title: title ? captureText(title, 500) : undefined,
  }
}

export interface Enqueued {
  jobs: EnqueuedJob[]
  /** The queues that this process should now work on itself, in immediate mode. */
  immediate: string[]
}

export async function enqueue(
  engine: Engine,
  inputs: JobInput[],
  transaction?: Sql,
): Promise<Enqueued> {
  if (inputs.length === 0) return { jobs: [], immediate: [] }
  if (inputs.length > MAX_BULK_JOBS) {
    throw invalid(`${inputs.length} jobs are too many for one call; the limit is ${MAX_BULK_JOBS}`)
  }
  let size = 0
  const rows = inputs.map((input, index) => {
    try {
      const row = toRow(input, engine.defaults)
      size += row.payload.length
      if (size > MAX_BULK_BYTES) throw invalid("The payloads of one call are limited to 100 MB")
      return row
    } catch (error) {
      throw inputs.length > 1 ? invalid(`jobs[${index}]: ${(error as Error).message}`) : error
    }
  })

  const [{ stored }] = await (transaction ?? engine.db)
    .query<{ stored: { jobs: EnqueuedJob[]; use_queue: boolean } }>(
      "select queue_hub_enqueue($1, $2, $3) as stored",
      [JSON.stringify(rows), engine.defaults.use_queue, transaction !== undefined],
    )
    .catch((error) => {
      throw error.code === REFUSED ? invalid(withoutStatement(error.message)) : error
    })
  const leftToWorkers = stored.use_queue || transaction
  return {
    jobs: stored.jobs,
    immediate: leftToWorkers ? [] : [...new Set(rows.map(({ queue }) => queue))],
  }
}
