import type { Knex } from "@medusajs/framework/mikro-orm/knex"
import { Client, type ClientConfig, type Pool } from "@medusajs/framework/pg"
import type { Socket } from "node:net"
import { JobError } from "./job-error"

// A proxy, a firewall or a failover can drop a connection without closing it, and a statement on it
// then waits for ever. A flat time limit would also end statements that are only slow. So when a
// reply is late, the database is asked on a new connection whether it is still working on it.

const PATIENCE_SECONDS = 20
/** Also the limit on making any connection. */
export const CONNECT_TIMEOUT_MS = 20_000

/** PostgreSQL's code for a database or a role that has no connection to spare. */
const TOO_MANY_CONNECTIONS = "53300"

// Both statements take the connection's process id, and the seconds for which it has been waiting.

/** A pooler makes the process id up, and only then is the statement looked for by when it began. */
const IS_WORKING = `select from pg_stat_activity
  where datname = current_database() and state in ('active', 'disabled') and wait_event is distinct from 'ClientWrite'
    and case when exists (select from pg_stat_activity where pid = $1) then pid = $1
      else abs(extract(epoch from now() - query_start) - $2) < 2 end`

/** The database may never learn that we hung up, and would keep the transaction's locks until it does. */
const END_TRANSACTION = `select pg_terminate_backend(pid) from pg_stat_activity
  where pid = $1 and datname = current_database() and usename = session_user
    and extract(epoch from now() - xact_start) > $2::float - 2`

/** The parts of a connection that its declared type leaves out. */
type Connection = Client & { processID: number; readyForQuery: boolean }

/** Runs one of the statements above on a new connection, and says whether it found a row. */
async function askAbout(
  settings: ClientConfig,
  { processID }: Connection,
  sentAt: number,
  statement: string,
): Promise<boolean> {
  const client = new Client({ ...settings, query_timeout: CONNECT_TIMEOUT_MS })
  client.on("error", () => {})
  try {
    await client.connect()
    const seconds = (performance.now() - sentAt) / 1000
    return (await client.query(statement, [processID, seconds])).rows.length > 0
  } finally {
    void client.end()
  }
}

function watch(settings: ClientConfig, connection: Connection): void {
  const socket = connection.connection.stream as Socket
  if (socket.timeout) return
  const traffic = (): number => socket.bytesRead + socket.bytesWritten
  let quiet = { traffic: -1, since: 0 }
  socket.setTimeout(PATIENCE_SECONDS * 1000).on("timeout", async () => {
    if (connection.readyForQuery) return
    if (quiet.traffic !== traffic())
      quiet = { traffic: traffic(), since: performance.now() - PATIENCE_SECONDS * 1000 }
    // A database that is full is slow too, and that is no reason to end the store's statements.
    const isAlive = await askAbout(settings, connection, quiet.since, IS_WORKING).catch(
      (error) => error.code === TOO_MANY_CONNECTIONS,
    )
    if (isAlive || quiet.traffic !== traffic())
      return void socket.setTimeout(PATIENCE_SECONDS * 1000)
    socket.destroy(
      new JobError(
        "timeout",
        `A connection to the database gave no answer for ${PATIENCE_SECONDS} s`,
        {
          cause: "a connection to the database went silent",
          remedy: "If this goes on, check the network and any proxy in front of the database.",
        },
      ),
    )
    await askAbout(settings, connection, quiet.since, END_TRANSACTION).catch(() => {})
  })
}

/** Ends each of the pool's connections that goes silent, which fails the statement that waits on it. */
export function endDeadSockets(pool: Pool, settings: ClientConfig): void {
  pool.on("connect", (client) => watch(settings, client as unknown as Connection))
}

/** The same for the store's own pool, through which jobs read and run Medusa's workflows. */
export function endDeadSocketsOfStore(store: Knex, settings: ClientConfig): void {
  store.client.pool?.on("acquireSuccess", (_event: number, client: Connection) =>
    watch(settings, client),
  )
}
