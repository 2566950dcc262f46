import DataLoader from "dataloader"
import type { LRUCache } from "lru-cache"
import type {
  ConnectorContext,
  Lookup,
  MappedValues,
  MappingKind,
  Remote,
} from "../../connectors/contract"
import type { StoreValue } from "../../connectors/documents"
import { JobError } from "../../modules/queue"
import type { SyncModuleService } from "../../modules/sync"
import type { Connection } from "../../modules/sync/types"
import type { Fix } from "../../types/sync"

const NOUNS: Record<MappingKind, string> = {
  sku: "SKU",
  tax: "tax",
  location: "location",
  shipping_method: "shipping method",
  payment_method: "payment method",
  status: "status",
}

interface Sources {
  sync: SyncModuleService
  connection: Connection
  /** The name of what the values are looked up in. */
  target: string
  lookups(): Remote["lookups"]
  cache: LRUCache<string, NonNullable<unknown>>
  /** Whether to ask the remote again rather than trust the cache. */
  fresh: boolean
}

/** One attempt's way from the store's values to the remote's ids. */
export class Mapper implements Pick<ConnectorContext, "mapped" | "mappedIfAny" | "cached"> {
  private readonly loaders = new Map<MappingKind, DataLoader<StoreValue, string[], string>>()
  /** By their keys, the SKUs that this attempt has asked for. */
  private readonly skus = new Map<string, StoreValue>()

  constructor(private readonly sources: Sources) {}

  mapped = async <Kind extends MappingKind>(
    kind: Kind,
    value: MappedValues[Kind],
  ): Promise<string> => {
    const ids = await this.candidates(kind, value)
    if (ids.length === 1) return ids[0]
    const name = this.sources.target
    const subject = `${NOUNS[kind]} "${value.label}"`
    const fix: Fix = { type: "map", kind, key: value.key, label: value.label }
    throw new JobError(
      "validation",
      `${name} has ${ids.length ? `${ids.length} matches` : "no match"} for ${subject}`,
      {
        cause: `${ids.length ? "ambiguous" : "unknown"} ${subject}`,
        remedy: ids.length
          ? `Choose the one that is meant in ${name}, then retry.`
          : `Map it to its counterpart in ${name}, or create it there, then retry.`,
        details: { fix },
      },
    )
  }

  mappedIfAny = async <Kind extends MappingKind>(
    kind: Kind,
    value: MappedValues[Kind],
  ): Promise<string | null> => {
    const ids = await this.candidates(kind, value)
    return ids.length === 1 ? ids[0] : null
  }

  cached = async <Value>(key: string, load: () => Promise<Value>): Promise<Value> => {
    const known = this.recall<Value>(`connector:${key}`)
    if (known !== undefined) return known
    const value = await load()
    this.sources.cache.set(`connector:${key}`, value ?? undefined)
    return value
  }

  /**
   * Asks the remote again for these SKUs, by default all that were used, and says whether one now has
   * another id. So a product that staff have just replaced is not taken from the cache.
   */
  async haveProductsChanged(keys = [...this.skus.keys()]): Promise<boolean> {
    if (this.sources.fresh) return false
    const fresh = new Mapper({ ...this.sources, fresh: true })
    const changes = await Promise.all(
      keys
        .flatMap((key) => this.skus.get(key) ?? [])
        .map(async (value) => {
          const used = await this.mappedIfAny("sku", value)
          return used !== null && used !== (await fresh.mappedIfAny("sku", value))
        }),
    )
    const hasChanged = changes.includes(true)
    if (hasChanged) this.loaders.delete("sku")
    return hasChanged
  }

  private recall<Value>(key: string): Value | undefined {
    return this.sources.fresh ? undefined : (this.sources.cache.get(key) as Value | undefined)
  }

  private candidates(kind: MappingKind, value: StoreValue): Promise<string[]> {
    const loader =
      this.loaders.get(kind) ??
      new DataLoader((values: readonly StoreValue[]) => this.resolve(kind, values), {
        cacheKeyFn: ({ key }) => key,
        maxBatchSize: 200,
      })
    this.loaders.set(kind, loader)
    if (kind === "sku") this.skus.set(value.key, value)
    return loader.load(value)
  }

  /** The same ids, but for those whose record staff have retired and replaced. */
  private async withSuccessors(
    kind: MappingKind,
    lookup: Lookup<StoreValue> | undefined,
    ids: string[],
  ): Promise<string[]> {
    if (!lookup?.successors) return ids
    const keyOf = (id: string): string => `successor:${kind}:${id}`
    const known = ids.map((id) => this.recall<string>(keyOf(id)))
    const unknown = ids.filter((_, index) => !known[index])
    const successors = unknown.length ? await lookup.successors(unknown) : undefined
    for (const id of unknown) this.sources.cache.set(keyOf(id), successors?.get(id) ?? id)
    return ids.map((id, index) => known[index] ?? successors?.get(id) ?? id)
  }

  /** Mappings are read every time and failed matches never kept, so a fix takes effect at once. */
  private async resolve(kind: MappingKind, values: readonly StoreValue[]): Promise<string[][]> {
    const { sync, connection, lookups, cache } = this.sources
    const mappings = await sync.findMappings(
      connection.id,
      kind,
      values.map(({ key }) => key),
    )
    const found = new Map(values.map(({ key }) => [key, this.recall<string[]>(`${kind}:${key}`)]))
    const lookup = lookups()?.[kind] as Lookup<StoreValue> | undefined
    const mapped = mappings.map(({ remote_id }) => remote_id)
    const present = await this.withSuccessors(kind, lookup, mapped)
    for (const [index, { key }] of mappings.entries()) found.set(key, [present[index]])

    const unknown = values.filter(({ key }) => !found.get(key))
    const matches = lookup && unknown.length ? await lookup.match(unknown) : []
    for (const [index, choices] of matches.entries()) {
      const ids = choices.map(({ id }) => id)
      found.set(unknown[index].key, ids)
      cache.set(`${kind}:${unknown[index].key}`, ids.length === 1 ? ids : undefined)
    }
    return values.map(({ key }) => found.get(key) ?? [])
  }
}
