import type { Sql } from "../../modules/sync/types"
import { COLUMNS_READ, type ColumnType } from "./columns"

interface FoundColumn {
  table: string
  column: string
  /** `null` for a type that is none of ours, such as a timestamp without a time zone. */
  type: ColumnType | null
  declared_type: string
}

// `to_regclass` follows the search path, so it finds the table that our statements would.
const COLUMNS = `
  select wanted as "table", attname as "column", format_type(atttypid, atttypmod) as declared_type,
    case when typcategory in ('S', 'E') then 'text'
      when typcategory = 'N' then 'number'
      when typcategory = 'B' then 'boolean'
      when typname = 'timestamptz' then 'timestamp'
      when typname = 'jsonb' then 'json' end as type
  from unnest(?::text[]) wanted
  join pg_attribute on attrelid = to_regclass(quote_ident(wanted)) and attnum > 0 and not attisdropped
  join pg_type on pg_type.oid = atttypid`

const TYPE_NAMES: Record<ColumnType, string> = {
  text: "text",
  number: "a number",
  boolean: "boolean",
  timestamp: "timestamp with time zone",
  json: "jsonb",
}

/** Describes each table or column that we read and that is missing or has another type. */
export async function findChangedColumns(db: Sql): Promise<string[]> {
  const expected = Map.groupBy(COLUMNS_READ, ({ table }) => table)
  const rows = await db.query<FoundColumn>(COLUMNS, [[...expected.keys()]])
  const tables = Map.groupBy(rows, ({ table }) => table)
  return [...expected].flatMap(([table, columns]) => {
    const present = tables.get(table)
    if (!present) return `the table ${table} is missing`
    return columns.flatMap(({ column, type }) => {
      const found = present.find((one) => one.column === column)
      if (!found) return `the column ${table}.${column} is missing`
      if (found.type === type) return []
      return `the column ${table}.${column} is ${found.declared_type} instead of ${TYPE_NAMES[type]}`
    })
  })
}
