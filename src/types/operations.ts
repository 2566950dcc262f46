import type { Entity } from "../modules/sync/ledger/record"
import type { HealthReason, Page, Processed } from "./queue-api"

/** Why this process runs no job: its database may be a copy of the live one. */
export type Silence =
  | { cause: "environment" }
  /** `lost_since` is when a remote got the first order that the store is known to have lost. */
  | { cause: "restored"; lost_since?: string }
  | { cause: "cluster" | "database" | "address" | "url"; live: string; here: string }

/** The reconciliation that going live starts for a connection, to find what a restore has lost. */
export interface RestoreCheck {
  connection_id: string
  name: string
  task_id: string
  since: string
  /** `cannot_ask`: the remote, such as a webhook, cannot list what it has. */
  state: "running" | "halted" | "completed" | "cannot_ask"
  /** How many orders, payments and refunds only the remote has, so far. */
  lost: number
}

export type MaintenanceName = "prune" | "archive" | "prune_archive" | "retry_dead" | "vacuum"

export interface MaintenanceRoutine {
  /** Workers recover `leases` as soon as they run out, so that has no schedule. */
  name: MaintenanceName | "leases"
  enabled: boolean
  running: boolean
  /** `count` is of jobs, or for `vacuum` of tables. */
  last: { at: string; count: number; error: string | null } | null
  next_at: string | null
}

export interface Delivery {
  channel: "feed" | "email"
  to: string
  /** Why it was not delivered. */
  error: string | null
}

export interface Health {
  status: "ok" | "failing"
  reasons: { code: HealthReason["code"]; queue?: string; message: string }[]
}

export interface RemoteToErase {
  connection_id: string
  connection_name: string
  entity: Entity
  local_id: string
  /** `null` if a write was sent and its reply never came. */
  remote_id: string | null
  number: string | null
  url: string | null
}

/** A remote that may hold more of a person than Queue Hub knows. */
export interface PlaceToCheck {
  connection_id: string
  connection_name: string
  /** `null` for a connection that an earlier release removed. */
  connector: string | null
  kind: "erp" | "shop" | "receiver" | "removed"
  added_at: string
  removed_at: string | null
}

export interface Erasure {
  id: string
  created_at: string
  cause: "request" | "customer_deleted"
  customer_ids: string[]
  order_ids: string[]
  /** Erased orders that still await shipping. */
  unshipped_order_ids: string[]
  /** How many jobs held personal data. `null` after a deletion, whose jobs are searched later. */
  jobs: number | null
  /** What the remotes still hold, which a person must erase there. */
  remote_records: RemoteToErase[]
  places_to_check: PlaceToCheck[]
}

/** GET /maintenance. POST runs every task now, and replies within 15 s. */
export type MaintenanceResponse = { tasks: MaintenanceRoutine[] }
/** GET /settings/queue-key */
export type QueueKeyStatusResponse = { created_at: string | null; last_cron_at: string | null }
/** POST /settings/queue-key */
export type QueueKeyResponse = { queue_key: string }
/** GET /alerts. `email_fault` says why no email can be sent; `last_error`, what last failed. */
export type AlertsResponse = { email_fault: string | null; last_error: string | null }
/** POST /alerts/send-test */
export type TestAlertResponse = { deliveries: Delivery[] }
/** GET /live */
export type LiveResponse = { silence: Silence | null; checks: RestoreCheck[] }
/** POST /live with `{ confirm: true }`. Each warning names an ERP that did not give its order numbers. */
export type GoLiveResponse = LiveResponse & { warnings: string[] }
/** GET /erasures */
export type ErasuresResponse = Page & { erasures: Erasure[] }
/** POST /erasures with `{ email }`, and GET /erasures/:id */
export type ErasureResponse = { erasure: Erasure }
/** POST /queue-hub/process */
export type CronResponse = { processed: Processed; silence: Silence | null }
