import ts from "@typescript/typescript6"

/** The names of each table's columns. */
export type Tables = Map<string, string[]>

/** The file's strings, without module paths and sentences. A template's gaps hold their own strings. */
function stringsOf(source: string) {
  const strings: string[] = []
  const visit = (node: ts.Node) => {
    if (ts.isImportDeclaration(node) || ts.isTypeNode(node)) return
    if (ts.isStringLiteralLike(node)) strings.push(node.text)
    if (ts.isTemplateExpression(node))
      strings.push(
        [node.head, ...node.templateSpans.map((span) => span.literal)]
          .map(({ text }) => text)
          .join("$"),
      )
    ts.forEachChild(node, visit)
  }
  visit(ts.createSourceFile("file.ts", source, ts.ScriptTarget.Latest))
  return strings
    .filter((text) => !/^[A-Z]/.test(text))
    .map((text) => text.replaceAll(/'[^']*'/g, "''"))
}

const TABLE_AND_ALIAS = /(?:^|\b(?:from|join|update|into)\s+)"?(\w+)"?(?=(?:\s+(\w+))?)/g
/** A name with its qualifier, unless it is a parameter, a function or the name given by `as`. */
const REFERENCE = /(?<![\w:.]|\bas )(?:(\w+)\.)?(\w+)\b(?![.(])/g

/**
 * For each column that the file's SQL names, the `table.column` that it may be. There are several
 * where the text alone does not tell, as for a bare name in a statement on two tables that have it.
 */
export function namedColumns(source: string, tables: Tables): string[][] {
  const strings = stringsOf(source)
  const usedIn = (text: string) =>
    [...text.matchAll(TABLE_AND_ALIAS)]
      .filter(([, table]) => tables.has(table))
      .map(([, table, alias]) => ({ table, alias }))
  if (!strings.some((text) => /\b(select|update|insert)\s/.test(text))) return []
  const inFile = strings.flatMap(usedIn)
  return strings.flatMap((text) => {
    const inString = usedIn(text)
    return [...text.matchAll(REFERENCE)].flatMap(([, qualifier, column]) => {
      const isQualified = ({ table, alias }) => [table, alias].includes(qualifier)
      const scopes = qualifier
        ? [inString.filter(isQualified), inFile.filter(isQualified)]
        : [/\$/.test(text) ? [] : inString, inFile]
      const candidates = (scopes.find((scope) => scope.length) ?? [])
        .filter(({ table }) => tables.get(table).includes(column))
        .map(({ table }) => `${table}.${column}`)
      return candidates.length ? [[...new Set(candidates)]] : []
    })
  })
}
