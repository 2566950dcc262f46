import type { QueueModuleService } from "./service"
import type { JobFilter } from "./types"
import { invalid } from "./validate"

export interface Scope {
  queue?: string
  type?: string
}

/**
 * Finds the id that a person meant by `typed`. `names` lists the names of each id, the most exact
 * first and its everyday name second. A match on an earlier name wins over a match on a later one.
 */
export function pick(what: string, typed: string, names: Map<string, string[]>): string {
  const text = typed.trim()
  if (names.has(text)) return text
  const ids = [...names.keys()]
  for (let rank = 0; rank < 4; rank++) {
    const found = ids.filter((id) => names.get(id)?.[rank]?.toLowerCase() === text.toLowerCase())
    if (found.length === 1) return found[0]
    if (found.length) throw invalid(`The ${what} "${text}" could be any of: ${found.join(", ")}`)
  }
  const known = new Set([...names].map(([id, [, plain]]) => plain ?? id))
  throw invalid(`There is no ${what} "${text}". There are: ${[...known].join(", ") || "none"}`)
}

/** A queue by its id or name; a type by its name, its label or the last part of its name. */
export async function resolveScope(service: QueueModuleService, typed: Scope): Promise<Scope> {
  const types = await service.listJobTypes()
  const scope: Scope = {}
  if (typed.type !== undefined) {
    const names = types.map(({ name, label }): [string, string[]] => [
      name,
      [name, name.replace(/^sync\./, ""), label, name.replace(/^.*\./, "")],
    ])
    scope.type = pick("job type", typed.type, new Map(names))
  }
  if (typed.queue !== undefined) {
    const declared = types.map(({ queue }) => ({ id: queue, label: queue }))
    const queues = [...declared, ...(await service.listQueues())]
    scope.queue = pick(
      "queue",
      typed.queue,
      new Map(queues.map(({ id, label }) => [id, [id, label]])),
    )
  }
  return scope
}

export function toFilter({ queue, type }: Scope): JobFilter {
  return { queue: queue ? [queue] : undefined, type: type ? [type] : undefined }
}
