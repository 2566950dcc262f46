import type { Knex, SqlEntityManager } from "@medusajs/framework/mikro-orm/knex"
import type { ConfigModule, ModuleServiceInitializeOptions } from "@medusajs/framework/types"
import { ModulesSdkUtils } from "@medusajs/framework/utils"
import { captureError, QUEUE_MODULE } from "../../modules/queue"
import { SYNC_MODULE } from "../../modules/sync"
import { MODULES_READ } from "./columns"

// A module that is given its own database or schema leaves empty or stale tables in the store's,
// which have all the right columns. So this follows each module's configuration as Medusa does.

type ModuleOptions = Partial<ModuleServiceInitializeOptions> & {
  manager?: SqlEntityManager
  [ModulesSdkUtils.isSharedConnectionSymbol]?: boolean
}

interface Location {
  /** Tells servers apart, whatever address or pooler leads to them. */
  server_started: string
  database: string
  schema: string | null
}

async function locate(knex: Knex): Promise<Location> {
  const { rows } = await knex.raw(
    `select extract(epoch from pg_postmaster_start_time())::text as server_started,
      current_database() as database, current_schema() as schema`,
  )
  return rows[0]
}

/** Returns nothing for a module that uses the store's own connection. */
async function locateModule(name: string, options: ModuleOptions): Promise<Location | undefined> {
  if (options.manager) {
    const location = await locate(options.manager.getKnex())
    return { ...location, schema: options.manager.config.get("schema") ?? location.schema }
  }
  // At start-up Medusa copies the store's settings into `database`, and marks that it did.
  if (!options.database || options[ModulesSdkUtils.isSharedConnectionSymbol]) return undefined
  if (options.database.connection) return locate(options.database.connection)
  const settings = ModulesSdkUtils.loadDatabaseConfig(name, { database: options.database })
  const schema = settings.schema || "public"
  // Medusa's default would hide why a connection fails, and keep trying for a minute.
  const pool = { min: 0, propagateCreateError: true }
  const knex = ModulesSdkUtils.createPgConnection({ ...settings, schema, pool }) as Knex
  try {
    return { ...(await locate(knex)), schema }
  } finally {
    await knex.destroy()
  }
}

function describeDifference(module: Location, store: Location): string | undefined {
  if (module.server_started !== store.server_started) return "is on another database server"
  if (module.database !== store.database)
    return `uses the database "${module.database}" instead of "${store.database}"`
  if (module.schema !== store.schema)
    return `uses the schema "${module.schema}" instead of "${store.schema}"`
  return undefined
}

/** Describes each module that we read, or of our own, whose tables are not in the store's database. */
export async function findSeparateModules(
  knex: Knex,
  modules: ConfigModule["modules"],
): Promise<string[]> {
  const store = await locate(knex)
  const found: string[] = []
  for (const name of [...MODULES_READ, QUEUE_MODULE, SYNC_MODULE]) {
    const { scope, options = {} } = Object(modules?.[name])
    const difference =
      scope === "external"
        ? "runs outside the store"
        : await locateModule(name, options).then(
            (location) => location && describeDifference(location, store),
            (error) =>
              `has its own database, which does not answer (${captureError(error).failure.message})`,
          )
    if (difference) found.push(`the module "${name}" ${difference}`)
  }
  return found
}
