import { execFileSync, spawnSync } from "node:child_process"
import { randomBytes } from "node:crypto"
import { chownSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { mkdtemp } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { freePort } from "./free-port"

export interface Postgres {
  port: number
  password: string
  url(database: string): string
  restart(): void
  stop(): void
}

const NOBODY = 65534

/**
 * PostgreSQL refuses to run as root. A user namespace gives it another id and still reaches a
 * checkout under /root; where there are none, it runs as nobody.
 */
export function unprivileged(...ownedPaths: string[]): string[] {
  if (process.getuid?.() !== 0) return []
  const mapping = [`--map-user=${NOBODY}`, `--map-group=${NOBODY}`]
  if (spawnSync("unshare", [...mapping, "true"]).status === 0) return ["unshare", ...mapping]
  for (const path of ownedPaths) chownSync(path, NOBODY, NOBODY)
  return ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"]
}

/**
 * Starts a private server on a free loopback port, with its data in `directory`. It keeps its port
 * from one start to the next where it can, since a store whose database has moved is silent.
 */
export async function startPostgres(directory: string, settings: string[] = []): Promise<Postgres> {
  const home = resolve(directory)
  const data = join(home, "data")
  const passwordFile = join(home, "password")
  mkdirSync(home, { recursive: true, mode: 0o700 })
  if (!existsSync(passwordFile)) writeFileSync(passwordFile, randomBytes(16).toString("hex"))
  const password = readFileSync(passwordFile, "utf8")
  const prefix = unprivileged(home, passwordFile)
  const run = (...command: string[]): void => {
    const [program, ...args] = [...prefix, ...command, "--pgdata", data]
    execFileSync(program, args, { cwd: home, stdio: "pipe" })
  }

  if (!existsSync(data)) {
    const login = ["--username=postgres", "--auth=scram-sha-256", `--pwfile=${passwordFile}`]
    run("initdb", ...login, "--encoding=UTF8", "--locale=C", "--no-sync")
  }
  // A killed run may have left its server behind, on that port.
  try {
    if (existsSync(join(data, "postmaster.pid"))) run("pg_ctl", "stop", "--mode=fast")
  } catch {
    // That server has ended too.
  }
  const portFile = join(home, "port")
  const lastPort = existsSync(portFile) ? Number(readFileSync(portFile, "utf8")) : 0
  const port = await freePort(lastPort).catch(() => freePort())
  writeFileSync(portFile, String(port))
  const options = [`port=${port}`, "listen_addresses=127.0.0.1", "unix_socket_directories="]
    .concat(settings)
    .map((setting) => `-c ${setting}`)
  const start = ["--log", join(home, "log"), "--options", options.join(" ")]
  const restart = (): void => run("pg_ctl", "restart", "--mode=fast", ...start)
  restart()

  return {
    port,
    password,
    // Medusa asks for TLS from any host but "localhost".
    url: (database) => `postgres://postgres:${password}@localhost:${port}/${database}`,
    restart,
    stop: () => run("pg_ctl", "stop", "--mode=fast"),
  }
}

/** A server whose data is deleted when it stops. */
export async function startTemporaryPostgres(settings: string[] = []): Promise<Postgres> {
  const directory = await mkdtemp(join(tmpdir(), "queue-hub-"))
  const postgres = await startPostgres(directory, settings)
  return {
    ...postgres,
    stop() {
      postgres.stop()
      rmSync(directory, { recursive: true })
    },
  }
}
