// Knex rewrites the message of any error that ends a statement to "<SQL> - <reason>", with the
// statement's values filled in. MikroORM then adds the detail, which quotes the row. Both can hold
// personal data. A lost socket's error has no other mark of this, so the text itself is read.

const VERBS =
  "select|insert|update|delete|merge|with|values|table|create|alter|drop|truncate|lock|set|reset|show|do|call|declare|fetch|close|explain|vacuum|analyze|reindex|begin|commit|rollback|savepoint|release"
const COMMENT = String.raw`--[^\n]*\n(?! - )|/\*[^]*?\*/`
/** A verb in one case, which a sentence's first word is not. */
const STATEMENT_START = new RegExp(
  String.raw`^(?:[\s(]|--[^\n]*\n|/\*[^*]*\*/)*(?:${VERBS}|${VERBS.toUpperCase()})[\s;(]`,
)
/** Nearly every statement has one of these, and a sentence in lower case seldom does. */
const SQL_MARK = /["'(*=$_;\d]/
/** Quoted text and comments are matched whole, so that the dashes in them are passed over. */
const TOKENS = new RegExp(String.raw`'[^']*'|"[^"]*"|${COMMENT}|\n - (?:detail|hint): | - `, "g")

/** Only the reason, if the message is that of a failed statement. Any other is left as it is. */
export function withoutStatement(message: string): string {
  if (!STATEMENT_START.test(message)) return message
  let dash = 0
  let end = message.length
  for (const { 0: token, index } of message.matchAll(TOKENS)) {
    if (token === " - ") dash = index
    if (token.startsWith("\n")) {
      end = index
      break
    }
  }
  return SQL_MARK.test(message.slice(0, dash)) ? message.slice(dash + " - ".length, end) : message
}

const MAX_CAUSES = 5

/** Takes the statements out of a text, such as a stack, that quotes this error or one behind it. */
export function withoutStatementsOf(error: unknown, text: string): string {
  let kept = text
  let link = error
  for (let depth = 0; link && depth < MAX_CAUSES; depth++) {
    const { message = link, cause } = Object(link)
    if (typeof message === "string") {
      const reason = withoutStatement(message)
      if (reason !== message) {
        // A stack may have been written before MikroORM added the detail.
        const [beforeDetail] = message.split(/\n - (?:detail|hint): /, 1)
        kept = kept.replaceAll(message, () => reason).replaceAll(beforeDetail, () => reason)
      }
    }
    link = cause
  }
  return kept
}

/** The driver's words, which have no code. Inside a transaction, the failed rollback's take the place of the first error. */
const LOST_CONNECTION =
  /(?:Connection terminated unexpectedly|encountered a connection error and is not queryable)$/

/** Whether a statement failed only because its connection broke, so that it may well pass at once. */
export function isLostConnection(message: string): boolean {
  return LOST_CONNECTION.test(message)
}
