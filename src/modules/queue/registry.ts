import { z } from "@medusajs/framework/zod"
import { Cron } from "croner"
import { processWide } from "./process-wide"
import { priority, typeName, type Settings } from "./settings"
import type { JobHooks, JobTypeDefinition, LoopSource, Probe, ProblemSource } from "./types"
import { validate } from "./validate"

export type RegisteredJobType = JobTypeDefinition &
  Required<Pick<JobTypeDefinition, "label" | "queue" | "priority">>

interface Registry {
  types: Map<string, RegisteredJobType>
  hooks: Set<JobHooks>
  probes: Set<Probe>
  problems: Set<ProblemSource>
  loops: Set<LoopSource>
}

export const registry = processWide<Registry>(Symbol.for("queue-hub.registry"), {
  types: new Map(),
  hooks: new Set(),
  probes: new Set(),
  problems: new Set(),
  loops: new Set(),
})

function isCron(expression: string): boolean {
  try {
    return new Cron(expression).nextRun() !== null
  } catch {
    return false
  }
}

const definitionSchema = z
  .object({
    name: typeName,
    queue: typeName,
    priority,
    payload: z
      .custom<z.ZodType>((value) => "safeParse" in Object(value), "Expected a zod schema")
      .optional(),
    max_attempts: z.number().int().min(1).max(1000).optional(),
    timeout_seconds: z.number().positive().max(86_400).optional(),
    schedule: z
      .string()
      .refine(isCron, "Expected a cron expression such as */5 * * * *")
      .optional(),
    handler: z.function(),
  })
  .refine(({ schedule, payload }) => !schedule || (payload?.safeParse({}).success ?? true), {
    path: ["payload"],
    message: "A recurring job's payload is {}, which this schema refuses",
  })

/** A second definition of a name replaces the first, as when a file is reloaded in development. */
export function addJobType(definition: JobTypeDefinition): void {
  const type = {
    ...definition,
    label: definition.label ?? definition.name,
    queue: definition.queue ?? String(definition.name).split(".")[0],
    priority: definition.priority ?? 10,
  }
  validate(definitionSchema, type, `job type "${type.name}"`)
  registry.types.set(type.name, type)
}

/** Returns a function that removes the hooks again. */
export function registerJobHooks(hooks: JobHooks): () => void {
  registry.hooks.add(hooks)
  return () => void registry.hooks.delete(hooks)
}

/** Returns a function that removes the probe again. */
export function registerProbe(probe: Probe): () => void {
  registry.probes.add(probe)
  return () => void registry.probes.delete(probe)
}

export function registerProblemSource(source: ProblemSource): void {
  registry.problems.add(source)
}

export function registerLoopSource(source: LoopSource): void {
  registry.loops.add(source)
}

export function findProbe(queueId: string): Probe | undefined {
  return [...registry.probes].findLast(({ queue }) =>
    typeof queue === "string" ? queue === queueId : queueId.search(queue) >= 0,
  )
}

export function typeNames(): string[] {
  return [...registry.types.keys()]
}

export function maxAttempts(type: string, settings: Settings): number {
  return registry.types.get(type)?.max_attempts ?? settings.max_attempts
}

export function typePriority(type: RegisteredJobType, settings: Settings): number {
  return settings.priorities[type.name] ?? type.priority
}
