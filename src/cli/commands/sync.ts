import { queueService } from "../../modules/queue"
import { counted } from "../../modules/queue/operations/wording"
import { invalid } from "../../modules/queue/validate"
import { syncService } from "../../modules/sync"
import { resolveScope, type Scope } from "../../modules/queue/typed-scope"
import { withStore } from "../store"
import { withProgress, type Report } from "../terminal"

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
