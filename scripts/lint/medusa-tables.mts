import type { Node, Rule } from "./rule.mts"

// The SQL here is made of pieces with placeholders, which no parser accepts, so this rule reads the
// word after each keyword that takes a table. It cannot judge a name that comes from a variable.

const ALLOWED = /^(queue_hub_|pg_|information_schema\.)/
/** Stands in for each `${…}` of a template. */
const PLACEHOLDER = "queue_hub_placeholder"

const NAME = String.raw`[\w."]+`
const ALIAS = String.raw`(?:\s+as)?(?:\s+\w+)?`
/** A name before a bracket is a function, and one before `=` is an option of `raise … using`. */
const TABLE = String.raw`(?!lateral\b)${NAME}(?![\w."(]|\s*=)`

const LOOKS_LIKE_SQL = new RegExp(
  String.raw`(^|[\s(])(select\s|delete\s+from\s+${NAME}${ALIAS}\s*(where|using|returning|;|$)|join\s+${NAME}${ALIAS}\s+(on\s+\(?\w+\.\w|using\s*\())|\bfrom\s+${NAME}${ALIAS}\s+where\s+[\w.]+\s*(=|is\s|in\s)`,
  "i",
)
/** `from` also appears in expressions, where no table follows it. */
const FROM_IN_EXPRESSION = /\bdistinct\s+from\b|\b(extract|substring|trim)\s*\([^()]*?\bfrom\b/gi
const READS = new RegExp(
  String.raw`\b(?:from|join|using)\s+(?:only\s+)?(${TABLE}(?:${ALIAS}\s*,\s*${TABLE})*)`,
  "gi",
)
const WRITES = [
  String.raw`\bupdate\s+(?!set\b)(${NAME})${ALIAS}\s+set\s`,
  String.raw`\b(?:insert\s+into|merge\s+into|(?:alter|drop|lock|truncate)\s+table(?:\s+if\s+exists)?)\s+(${NAME})`,
  String.raw`^\s*truncate\s+(${NAME})\s*(?:[,;]|cascade|$)`,
  String.raw`\bcreate\s+(?:unique\s+)?index\b[^;]*?\bon\s+(${NAME})`,
].map((pattern) => new RegExp(pattern, "gi"))
const CTE = /(\w+)(?:\s*\([\w\s,]+\))?\s+as\s+(?:not\s+)?(?:materialized\s+)?\(/gi

/** Knex's ways of naming a table. */
const BUILDER = /(^|\.)(knex|trx|transaction)$|\.(table|into|(left|right|inner)Join)$/

function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1])
}

function tablesIn(text: string): string[] {
  const sql = text.replaceAll(/--.*|'[^'\n]*'/g, "''").replaceAll(FROM_IN_EXPRESSION, "")
  const read = LOOKS_LIKE_SQL.test(sql)
    ? captures(sql, READS).flatMap((list) => list.split(","))
    : []
  return [...read, ...WRITES.flatMap((pattern) => captures(sql, pattern))]
}

/** Refuses SQL that names a table other than Queue Hub's own and PostgreSQL's catalogs. */
export const medusaTables: Rule = {
  create(context) {
    // A statement may be put together from several strings, so any of the file's CTE names counts.
    const cteNames = captures(context.sourceCode.text, CTE)
    const check = (node: Node, tables: string[]): void => {
      for (const table of new Set(tables)) {
        const [name] = table.trim().replaceAll('"', "").toLowerCase().split(/\s/)
        if (ALLOWED.test(name) || cteNames.includes(name)) continue
        context.report({ node, message: `Only src/medusa may name the table "${name}".` })
      }
    }
    return {
      Literal(node) {
        if (typeof node.value === "string") check(node, tablesIn(node.value))
      },
      TemplateLiteral(node) {
        check(node, tablesIn(node.quasis.map(({ value }) => value.raw).join(PLACEHOLDER)))
      },
      CallExpression({ callee, arguments: [first, second] }) {
        if (first?.type !== "Literal" || typeof first.value !== "string") return
        const called = context.sourceCode.getText(callee)
        // Arrays have a `join` too, with one argument, and `Buffer` and `Array` have a `from`.
        const isJoin = called.endsWith(".join") && !!second && !called.startsWith("path.")
        const isFrom = /(\)|knex)\s*\.from$/.test(called)
        if (BUILDER.test(called) || isJoin || isFrom) check(first, [first.value])
      },
    }
  },
}
