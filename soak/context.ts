import { Client } from "@medusajs/framework/pg"
import { setTimeout as sleep } from "node:timers/promises"

/** What every part of a run shares. */
export interface Context {
  seed: number
  seconds: number
  /** A temporary folder. */
  directory: string
  signal: AbortSignal
  /** These run in reverse order, however the run ends. */
  onClose(cleanup: () => unknown): void
  log(text: string): void
}

export function pause({ signal }: Context, seconds: number): Promise<void> {
  return sleep(Math.max(0, seconds * 1000), undefined, { signal })
}

/** Gives false if `condition` is still false after that long. */
export async function within(
  context: Context,
  seconds: number,
  condition: () => unknown,
  everySeconds = 0.2,
): Promise<boolean> {
  for (const deadline = Date.now() + seconds * 1000; !(await condition());) {
    if (Date.now() > deadline) return false
    await pause(context, everySeconds)
  }
  return true
}

export async function sql<Row>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  const client = new Client(url)
  await client.connect()
  return (await client.query(text, values).finally(() => client.end())).rows
}
