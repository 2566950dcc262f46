import { spawn } from "node:child_process"
import { once } from "node:events"
import { ROOT } from "../scripts/store"

const START_MS = 330_000

export interface RunningDemo {
  url: string
  password: string
  /** Of its process group. */
  pid: number
  /** Ctrl-C, as a terminal sends it: to the whole group. Gives the exit code. */
  interrupt(): Promise<number | null>
}

/** Runs the demo as a process, for its test and for the screenshots, and returns once it is ready. */
export async function spawnDemo(
  env: Record<string, string>,
  flags: string[] = [],
): Promise<RunningDemo> {
  const child = spawn(process.execPath, ["--import", "tsx", "demo/run.ts", ...flags], {
    cwd: ROOT,
    env: { ...process.env, DATABASE_URL: "", DEMO_PASSWORD: "", ...env },
    detached: true,
  })
  const closed = once(child, "close")
  let output = ""
  let stalled: NodeJS.Timeout | undefined
  const [, url, password] = await new Promise<string[]>((resolve, reject) => {
    child.stderr.on("data", (chunk) => (output += chunk))
    child.stdout.on("data", (chunk) => {
      const ready = /Admin +(\S+)\/app.*Password +(.+?)\n/s.exec((output += chunk))
      if (ready) resolve(ready)
    })
    void closed.then(() => reject(new Error(`The demo did not start:\n${output}`)))
    stalled = setTimeout(() => {
      process.kill(-child.pid!, "SIGINT")
      reject(new Error(`The demo is still starting:\n${output}`))
    }, START_MS)
  }).finally(() => clearTimeout(stalled))
  return {
    url,
    password,
    pid: child.pid!,
    async interrupt() {
      if (child.exitCode === null) process.kill(-child.pid!, "SIGINT")
      return (await closed)[0]
    },
  }
}
