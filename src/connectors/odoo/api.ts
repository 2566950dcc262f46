import { JobError } from "../../modules/queue/job-error"
import type { ConnectorContext, Pages } from "../contract"
import type { OdooConfig } from "./config"
import { loadError, replyError } from "./failures"

export type Domain = ("|" | "&" | "!" | [field: string, operator: string, value: unknown])[]
/** The fields to read. A reference reads as its id, or as a record if its own fields are named. */
export type Fields = { [name: string]: { fields?: Fields } }
/** Field values as `write` takes them. */
export type Values = Record<string, string | number | boolean | object | null>

interface SearchOptions {
  limit?: number
  order?: string
  context?: object
}

// Odoo retries a write conflict by itself, for up to 30 s.
const TIMEOUT_SECONDS = 60
const PAGE_SIZE = 200
const MODULE = "queue_hub"

export const WITH_ARCHIVED = { context: { active_test: false } }

export function fields(...names: (string | Record<string, Fields>)[]): Fields {
  const entries = names.flatMap((name) =>
    typeof name === "string"
      ? [[name, {}]]
      : Object.entries(name).map(([key, nested]) => [key, { fields: nested }]),
  )
  return Object.fromEntries(entries)
}

/** Odoo's spelling of an instant: UTC, in whole seconds, with no zone. */
export function odooTime(instant: Date | string): string {
  return new Date(instant).toISOString().slice(0, 19).replace("T", " ")
}

export function instantOf(time: string): string {
  return new Date(`${time}Z`).toISOString()
}

/** Matches what any of these matches. Within each, all conditions must hold, and none is an operator. */
export function anyOf(...alternatives: Domain[]): Domain {
  const operators = (operator: "|" | "&", { length }: unknown[]): Domain =>
    Array.from({ length: length - 1 }, () => operator)
  return [
    ...operators("|", alternatives),
    ...alternatives.flatMap((conditions) => [...operators("&", conditions), ...conditions]),
  ]
}

/** Makes text match only itself under `ilike` and `=ilike`. */
export function literal(text: string): string {
  return text.trim().replace(/[\\%_]/g, "\\$&")
}

/** Odoo's JSON-2 API. Each call is one transaction. */
export class OdooApi {
  constructor(readonly context: ConnectorContext<OdooConfig>) {}

  async call<Result = unknown>(
    model: string,
    method: string,
    { context, ...args }: { context?: object; [name: string]: unknown } = {},
  ): Promise<Result> {
    const { url, api_key, database, company } = this.context.config
    const scope = company ? { allowed_company_ids: [Number(company)] } : {}
    const response = await this.context.http.send({
      url: `${url}/json/2/${model}/${method}`,
      headers: {
        authorization: `bearer ${api_key}`,
        ...(database && { "x-odoo-database": database }),
      },
      body: { ...args, context: { tz: "UTC", ...scope, ...context } },
      timeout_seconds: TIMEOUT_SECONDS,
    })
    if (!response.ok || response.json === undefined) throw replyError(response)
    return response.json as Result
  }

  async search<Row>(
    model: string,
    domain: Domain,
    specification: Fields,
    options: SearchOptions = {},
  ): Promise<(Row & { id: number })[]> {
    const query = { domain, specification, count_limit: 1, ...options }
    type Reply = { records?: (Row & { id: number })[] } | null
    const reply = await this.call<Reply>(model, "web_search_read", query)
    if (!reply?.records) throw new JobError("unknown", `Odoo gave no list of ${model} records`)
    return reply.records
  }

  /** One record, even an archived one. `name` is what the merchant calls it. */
  async read<Row>(
    model: string,
    id: number | string,
    specification: Fields,
    name: string,
  ): Promise<Row & { id: number }> {
    const domain: Domain = [["id", "=", Number(id)]]
    const [row] = await this.search<Row>(model, domain, specification, WITH_ARCHIVED)
    if (row) return row
    throw new JobError("not_found", `Odoo no longer has ${name} ${id}`, {
      cause: `the ${name} was deleted in Odoo`,
      remedy: `Link or map another ${name}, or set this to done.`,
    })
  }

  /** Pages by id, since a whole batch of rows can share one `write_date`. */
  async *pages<Row>(
    model: string,
    domain: Domain,
    specification: Fields,
  ): Pages<Row & { id: number }> {
    for (let last = 0; ;) {
      const page = { limit: PAGE_SIZE, order: "id" }
      const rows = await this.search<Row>(
        model,
        [...domain, ["id", ">", last]],
        specification,
        page,
      )
      if (rows.length) yield rows
      if (rows.length < PAGE_SIZE) return
      last = rows.at(-1)!.id
    }
  }

  async write(model: string, ids: number[], vals: object = {}, context?: object): Promise<void> {
    if (ids.length && Object.keys(vals).length)
      await this.call(model, "write", { ids, vals, context })
  }

  /**
   * Creates each record unless its `id`, an external id, exists; gives the database ids either way.
   * Odoo's unique index on external ids makes this safe to repeat and to race.
   */
  async createOnce(model: string, records: (Values & { id: string })[]): Promise<number[]> {
    const rows = records.flatMap((record) => toRows({ ...record, id: `${MODULE}.${record.id}` }))
    const columns = [...new Set(rows.flatMap(Object.keys))]
    const load = (): Promise<{ ids?: number[] | false; messages?: { message: string }[] }> =>
      this.call(model, "load", {
        fields: columns,
        data: rows.map((row) => columns.map((column) => row[column] ?? "")),
        // Together these two keep `load` from overwriting a record that exists.
        context: { mode: "update", noupdate: true },
      })

    // The loser of a race gets the winner's ids by asking again.
    const first = await load()
    const { ids, messages } = first.ids ? first : await load()
    if (ids) return ids
    if (!messages) throw new JobError("unknown", `Odoo created no ${model}`)
    throw loadError(messages.map(({ message }) => this.context.http.redact(message)))
  }

  /** The record that `createOnce` made under this external id, if it has. */
  async findCreated(xml_id: string): Promise<number | undefined> {
    try {
      const reference = { module: MODULE, xml_id }
      const found = await this.call<[string, number | false]>(
        "ir.model.data",
        "check_object_reference",
        reference,
      )
      return found[1] || undefined
    } catch (error) {
      if (JobError.is(error) && error.message.includes("External ID not found")) return undefined
      throw error
    }
  }

  /** The external ids of those of these records that `createOnce` made. */
  async externalIds(model: string, ids: number[]): Promise<Map<number, string>> {
    if (!ids.length) return new Map()
    const found = await this.call<Record<string, string>>(model, "get_external_id", { ids })
    const ours = Object.entries(found).filter(([, name]) => name.startsWith(`${MODULE}.`))
    return new Map(ours.map(([id, name]) => [Number(id), name.slice(MODULE.length + 1)]))
  }

  link(model: string, id: number): string {
    return `${this.context.config.url}/odoo/${model}/${id}`
  }
}

/** `load` takes a table of text, in which a record's further lines are rows of their own. */
function toRows(record: Values, prefix = ""): Record<string, string>[] {
  const rows: Record<string, string>[] = [{}]
  for (const [name, value] of Object.entries(record)) {
    if (Array.isArray(value) && typeof value[0] === "object") {
      value.forEach((line, index) => {
        rows[index] = { ...rows[index], ...toRows(line, `${name}/`)[0] }
      })
    } else if (/_ids?$/.test(name)) {
      rows[0][`${prefix}${name}/.id`] = String(value || "")
    } else {
      const isJson = value !== null && typeof value === "object"
      rows[0][prefix + name] = isJson ? JSON.stringify(value) : String(value ?? "")
    }
  }
  return rows
}
