import type { ConfigModule } from "@medusajs/framework/types"

/**
 * `worker` claims all the time. `host` claims when asked to, and in immediate mode. `command` is
 * about to exit, so it starts nothing by itself.
 */
export type ProcessRole = "worker" | "host" | "command"

const ONE_OFF_COMMAND = /^(exec|user|build|db:.*|plugin:.*)$/

/** Medusa runs its start hook in one-off commands too, whatever the worker mode. */
export function processRole(workerMode: ConfigModule["projectConfig"]["workerMode"]): ProcessRole {
  if (isCommand()) return "command"
  return isServing() && workerMode !== "server" ? "worker" : "host"
}

export function isCommand(): boolean {
  return process.title === "queue-hub" || ONE_OFF_COMMAND.test(process.argv[2] ?? "")
}

/** Whether this is a store that keeps running, in any worker mode. */
export function isServing(): boolean {
  return !isCommand() && (process.argv[2] === "start" || process.env.QUEUE_HUB_WORKER === "1")
}
