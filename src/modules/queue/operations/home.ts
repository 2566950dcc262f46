import type { ConfigModule } from "@medusajs/framework/types"
import { MedusaError, Modules } from "@medusajs/framework/utils"
import type { Silence } from "../../../types/operations"
import type { Engine } from "../engine"
import { isServing } from "../process-role"
import { NOTIFY_CHANNEL, SETTINGS_CHANGED } from "../sql/shared"

/** Where the live store runs. Workers often have no URL, or not the server's, so theirs is kept apart. */
export interface Home {
  cluster: string | null
  database: string
  url?: string
  worker_url?: string
}

/** What this process's configuration says about the store. */
export interface Site {
  url: string | null
  admin_path: string
  /** The field of `Home` with which this process's URL is compared. */
  slot: "url" | "worker_url"
  /** The ids of notification providers that deliver nothing. */
  log_only_providers: string[]
}

/** The database that this process is connected to, and the home that is stored in it. */
export interface DatabaseLocation extends Pick<Home, "cluster" | "database"> {
  home: Home | null
}

const HERE = "jsonb_build_object('cluster', queue_hub_cluster(), 'database', current_database())"

export const DATABASE_LOCATION = `${HERE}
  || jsonb_build_object('home', (select value from queue_hub_fact where name = 'home'))`

export function siteOf({
  admin,
  modules,
  projectConfig,
}: Pick<ConfigModule, "projectConfig"> & Partial<ConfigModule>): Site {
  const url = URL.parse(admin?.backendUrl?.trim() ?? "")
  const { providers = [] } = Object(modules?.[Modules.NOTIFICATION]).options ?? {}
  return {
    log_only_providers: (providers as { id: string; resolve: unknown }[])
      .filter(
        ({ resolve }) => typeof resolve === "string" && resolve.endsWith("notification-local"),
      )
      .map(({ id }) => id),
    url: url?.host ? `${url.origin}${url.pathname}`.replace(/\/+$/, "") : null,
    admin_path: admin?.path ?? "/app",
    slot: projectConfig.workerMode === "worker" ? "worker_url" : "url",
  }
}

/** Why this process must run nothing, if it seems to be a copy. A value that either side lacks is not compared. */
export function silenceOf(site: Site, { home, ...here }: DatabaseLocation): Silence | null {
  if (/^\s*(1|true|yes|on)\s*$/i.test(process.env.QUEUE_HUB_SILENT ?? "")) {
    return { cause: "environment" }
  }
  if (!home) return null
  const pairs = [
    ["database", home.database, here.database],
    ["cluster", home.cluster, here.cluster],
    [
      "url",
      home[site.slot],
      [home.url, home.worker_url].includes(site.url ?? "") ? null : site.url,
    ],
  ] as const
  for (const [cause, live, found] of pairs) {
    if (live && found && live !== found) return { cause, live, here: found }
  }
  return null
}

/** A command may be run from a laptop, whose URL says nothing about the store's. */
const ownUrl = ({ slot, url }: Site): string =>
  JSON.stringify(url && isServing() ? { [slot]: url } : {})

/** Stores this place as the home if there is none: a database is live where it is first used. */
export async function recordHomeIfMissing({ db, site }: Engine): Promise<void> {
  await db.query(
    `insert into queue_hub_fact select 'home', ${HERE} || $1, queue_hub_now()
     where not exists (select from queue_hub_fact where name = 'home') on conflict do nothing`,
    [ownUrl(site)],
  )
}

/** Adds this process's URL to the home if that has none. Call it only where the store is live. */
export async function rememberUrl({ db, site }: Engine): Promise<void> {
  if (!site.url) return
  await db.query(
    "update queue_hub_fact set value = value || $1 where name = 'home' and value -> $2 is null",
    [ownUrl(site), site.slot],
  )
}

/** Replaces the home with this place. The other processes then add their URLs again. */
export async function declareLive({ db, site }: Engine, silence: Silence | null): Promise<void> {
  if (silence?.cause === "environment") {
    throw new MedusaError(
      MedusaError.Types.NOT_ALLOWED,
      "QUEUE_HUB_SILENT is set. Remove it from the store's environment and restart.",
    )
  }
  await db.query(
    `insert into queue_hub_fact values ('home', ${HERE} || $1, queue_hub_now())
     on conflict (name) do update set value = excluded.value, noted_at = excluded.noted_at
     returning pg_notify('${NOTIFY_CHANNEL}', '${SETTINGS_CHANGED}')`,
    [ownUrl(site)],
  )
}
