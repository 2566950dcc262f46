import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { ensureChromium } from "./browser"
import { startTemporaryPostgres } from "./postgres"
import { selectCases } from "./test-selection"

const NODE_OPTIONS = [
  "--experimental-vm-modules",
  "--disable-warning=ExperimentalWarning",
  // Medusa's workflows make much short-lived garbage.
  "--max-semi-space-size=64",
]

/** Runs jest, with this script's arguments, against a PostgreSQL of its own. */
async function main(): Promise<void> {
  const args = selectCases(process.argv.slice(2))
  ensureChromium()
  console.log("Starting PostgreSQL")
  const postgres = await startTemporaryPostgres(["fsync=off", "max_connections=300"])
  try {
    const jest = spawn("jest", ["--forceExit", ...args], {
      stdio: "inherit",
      env: {
        ...process.env,
        NODE_OPTIONS: NODE_OPTIONS.join(" "),
        // The specs start dozens of stores, which all load the same code.
        NODE_COMPILE_CACHE: join(__dirname, "../node_modules/.cache/compiled"),
        LOG_LEVEL: process.env.LOG_LEVEL ?? "error",
        DB_HOST: "localhost",
        DB_PORT: String(postgres.port),
        DB_USERNAME: "postgres",
        DB_PASSWORD: postgres.password,
        JWT_SECRET: "test-jwt-secret",
        COOKIE_SECRET: "test-cookie-secret",
      },
    })
    for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => jest.kill(signal))
    const [code] = await once(jest, "exit")
    process.exitCode = code ?? 1
  } finally {
    postgres.stop()
  }
}

void main()
