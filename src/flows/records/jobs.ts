import type { MedusaContainer } from "@medusajs/framework/types"
import { z } from "@medusajs/framework/zod"
import { enqueueJobs, type JobInput, type JobOptions } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import { keyOf } from "../../modules/sync/ledger"
import {
  ENTITIES,
  type Entity,
  KIND_OF_ENTITY,
  type LedgerRecord,
  SYNC_KINDS,
} from "../../modules/sync/types"

/** A job names its entity, and carries no copy of it. */
export const recordPayload = z.object({
  connection_id: z.string(),
  entity: z.enum(ENTITIES),
  local_id: z.string(),
  order_id: z.string().nullish(),
})
export type RecordPayload = z.output<typeof recordPayload>

/** The job types that work on one record each. */
export const RECORD_JOB_TYPES = SYNC_KINDS.map((kind) => `sync.${kind}`)

export function jobTypeOf(entity: Entity): string {
  return `sync.${KIND_OF_ENTITY[entity]}`
}

const TASKS: Record<Entity, [item_type: string, title: string]> = {
  order: ["order", "Send order"],
  payment: ["payment", "Send a payment for order"],
  invoice: ["invoice", "Send an invoice for order"],
  refund: ["refund", "Send a refund for order"],
  credit: ["credit", "Send a credit note for order"],
  fulfillment: ["fulfillment", "Send a fulfillment of order"],
  remote_shipments: ["order", "Fetch the shipments of order"],
  status: ["order", "Send the status of order"],
  remote_status: ["order", "Fetch the status of order"],
  erasure: ["order", "Check the shipping of erased order"],
  import: ["import", "Import order"],
  customer: ["customer", "Send customer"],
  inventory: ["inventory_item", "Sync the stock of"],
}

export function itemTypeOf(entity: Entity): string {
  return TASKS[entity][0]
}

/** A source's ids are plain numbers, which another app's jobs may use too. */
export function relationOf({ id, entity, local_id }: LedgerRecord): string {
  return entity === "import" ? id : local_id
}

function jobFor(record: LedgerRecord, options: JobOptions): JobInput {
  const { connection_id, entity, local_id, order_id } = record
  const [item_type, task] = TASKS[entity]
  const reference = record.reference?.slice(0, 100).toWellFormed() || undefined
  const subject = reference ? `${order_id || entity === "import" ? "#" : ""}${reference}` : local_id
  return {
    type: jobTypeOf(entity),
    payload: { connection_id, entity, local_id, order_id } satisfies RecordPayload,
    queue: connection_id,
    key: keyOf(record),
    // An order's fulfillments take turns, since each claims what the remote has left to ship.
    lane: keyOf(entity === "fulfillment" ? { ...record, local_id: `${order_id}` } : record),
    item_type,
    relation_id: relationOf(record),
    reference,
    title: `${task} ${subject}`,
    ...options,
  }
}

/** Gives each record its job, or merges into the one it has. Returns the jobs' ids. */
export async function enqueueRecords(
  container: MedusaContainer,
  records: LedgerRecord[],
  options: JobOptions = {},
): Promise<string[]> {
  if (!records.length) return []
  const jobs = await enqueueJobs(
    container,
    records.map((record) => jobFor(record, options)),
  )
  const changed = records.flatMap(({ id, job_id }, i) =>
    job_id === jobs[i].id ? [] : [{ id, job_id: jobs[i].id }],
  )
  if (changed.length) await syncService(container).ledger.setJobs(changed)
  return jobs.map(({ id }) => id)
}
