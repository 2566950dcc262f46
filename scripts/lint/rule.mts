import type { RuleTester } from "oxlint/plugins-dev"

/** Oxlint does not export its types for plugins by name. */
export type Rule = Extract<Parameters<RuleTester["run"]>[1], { create: unknown }>
export type Context = Parameters<Rule["create"]>[0]
export type Visitor = ReturnType<Rule["create"]>
export type Node = Parameters<Context["sourceCode"]["getAncestors"]>[0]

export interface Import {
  node: Node
  source: string
  isTypeOnly: boolean
}

/** Visits every way of naming another file: `import`, `export from`, `import()` and `require()`. */
export function visitImports(visit: (found: Import) => void): Visitor {
  const found = (node: Node, source: unknown, isTypeOnly = false): void => {
    const { value } = Object(source)
    if (typeof value === "string") visit({ node, source: value, isTypeOnly })
  }
  return {
    ImportDeclaration: (node) => found(node, node.source, node.importKind === "type"),
    ExportNamedDeclaration: (node) => found(node, node.source, node.exportKind === "type"),
    ExportAllDeclaration: (node) => found(node, node.source, node.exportKind === "type"),
    ImportExpression: (node) => found(node, node.source),
    TSImportType: (node) => found(node, node.source, true),
    "CallExpression[callee.name='require']": (node) => found(node, Object(node).arguments[0]),
  }
}
