import { type Node, type Rule, visitImports } from "./rule.mts"

/** Medusa's modules that hold none of the store's commerce data. */
const INFRASTRUCTURE = [
  "ANALYTICS",
  "CACHE",
  "CACHING",
  "EVENT_BUS",
  "FILE",
  "LOCKING",
  "NOTIFICATION",
  "WORKFLOW_ENGINE",
]
/** What a container may be asked for by a plain string, apart from the modules above. */
const OTHER_KEYS = /^(queue_hub\w*|configModule|logger|query|link|workflows)$/

const CORE_FLOWS = /^@medusajs\/(medusa\/)?core-flows(\/|$)/
/** Such as `baseRepository_`, but not `__pg_connection__`. */
const PRIVATE_NAME = /^[a-z]\w*[^_]_$/i

/** `key` is the source text of the argument to `resolve`. */
function reachesStoreData(key: string, isContainer: boolean): boolean {
  if (/pg_connection/i.test(key)) return true
  const module = /\bModules\.(\w+)/.exec(key)?.[1]
  if (module) return !INFRASTRUCTURE.includes(module)
  const name = isContainer && /^["'`](\w+)["'`]/.exec(key)?.[1]
  return !!name && !OTHER_KEYS.test(name) && !INFRASTRUCTURE.includes(name.toUpperCase())
}

/** Refuses Medusa's core workflows, private services, commerce modules and database connection. */
export const medusaInternals: Rule = {
  create(context) {
    const textOf = (node: Node): string => context.sourceCode.getText(node)
    const refuse = (node: Node, what: string): void =>
      context.report({ node, message: `Only src/medusa may ${what}.` })
    const checkMember = (member: Node): void => {
      const name = String(Object(member).name ?? Object(member).value)
      if (PRIVATE_NAME.test(name)) refuse(member, `use the private member ${name}`)
    }
    return {
      ...visitImports(({ node, source }) => {
        if (CORE_FLOWS.test(source)) refuse(node, "import Medusa's core workflows")
      }),
      MemberExpression: ({ property }) => checkMember(property),
      ObjectPattern({ properties }) {
        for (const property of properties) if ("key" in property) checkMember(property.key)
      },
      CallExpression({ callee, arguments: [key] }) {
        if (!key || callee.type !== "MemberExpression" || textOf(callee.property) !== "resolve")
          return
        const isContainer = /(container|scope)(\(\))?$/i.test(textOf(callee.object))
        if (reachesStoreData(textOf(key), isContainer)) refuse(key, `resolve ${textOf(key)}`)
      },
    }
  },
}
