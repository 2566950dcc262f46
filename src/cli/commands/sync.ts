import { queueService } from "../../modules/queue"
import { counted } from "../../modules/queue/operations/wording"
import { invalid, validate } from "../../modules/queue/validate"
import { syncService } from "../../modules/sync"
import { erasureEmail } from "../../modules/sync/erasure-email"
import { resolveScope, type Scope } from "../../modules/queue/typed-scope"
import { actor, withStore } from "../store"
import { confirm, withProgress, type Report } from "../terminal"

export function sweep(typed: Scope): Promise<Report> {
  return withStore(async (container, booted) => {
    const { queue } = await resolveScope(queueService(container), typed)
    const all = await syncService(container).allConnections()
    const connections = queue ? all.filter(({ id }) => id === queue) : all
    if (queue && !connections.length) throw invalid(`The queue "${queue}" is no connection's`)
    const enqueued = await withProgress(() => "Sweeping…", booted.sweep(container, connections))
    const result = { connections: connections.length, enqueued }
    return {
      data: result,
      text: [
        `Swept ${counted(result.connections, "connection")}, and enqueued ${counted(result.enqueued, "job")}.`,
      ],
    }
  })
}

export async function erase({ yes }: { yes?: boolean }, typed: string): Promise<Report> {
  const email = validate(erasureEmail, typed, "email")
  await confirm(yes, `Erase ${email} from Queue Hub? It cannot be undone.`)
  return withStore(async (container, booted) => {
    const run = booted.eraseByEmail(container, email, actor())
    const erasure = await withProgress(() => "Erasing…", run)
    const {
      customer_ids,
      order_ids,
      unshipped_order_ids: unshipped,
      jobs,
      remote_records,
    } = erasure
    const rows = remote_records.map((record) => [
      record.connection_name,
      record.entity,
      record.number ?? record.remote_id ?? `perhaps: ${record.local_id}`,
      record.url,
    ])
    return {
      data: { erasure },
      text: [
        `Erased from ${counted(customer_ids.length, "customer")}, ${counted(order_ids.length, "order")} and ${counted(jobs, "job")}.`,
        ...(unshipped.length ? [`Not yet shipped: ${unshipped.join(", ")}`] : []),
        ...(rows.length ? ["These are left to erase in the remotes:"] : []),
        [["Connection", "Record", "Known as", "Link"], ...rows],
      ],
    }
  })
}

export function rotateKey(): Promise<Report> {
  return withStore(async (container, booted) => {
    const result = await booted.rotateKey(container)
    return {
      data: result,
      text: [
        `Encrypted ${counted(result.rotated, "connection")} with the present key.`,
        ...result.unreadable.map(
          (name) =>
            `No key opens "${name}". Add its key to previous_encryption_keys, or enter its secrets again.`,
        ),
      ],
      trouble: result.unreadable.length > 0,
    }
  })
}
