import { configure } from "safe-stable-stringify"
import { isLostConnection, withoutStatementsOf } from "./failed-statement"
import { ERROR_KINDS, JobError } from "./job-error"
import type { Failure } from "./types"

const REDACTED = "[redacted]"
const SECRET_NAME =
  "authorization|cookie|pass(?:wo?r?d|phrase)|pwd|secret|token|signature|assertion|(?:api|private|access|secret|consumer|queue)[_-]?key"
const SECRET_KEY = new RegExp(`(?:${SECRET_NAME})$`, "i")
/** A secret's name, what joins it to its value, and the value. */
const named = (joint: string, value: string): [RegExp, string] => [
  new RegExp(`((?:${SECRET_NAME})${joint})${value}`, "gi"),
  `$1${REDACTED}`,
]
const QUOTE = String.raw`\\?["']`
const SECRETS_IN_TEXT: [RegExp, string][] = [
  [/\b(bearer|basic) +(?![a-z]{1,15}(?![\w~+/=-]|\.\w))[\w.~+/=-]+/gi, `$1 ${REDACTED}`],
  named(`(?:${QUOTE} ?: ?| ?= ?)${QUOTE}`, String.raw`[^"'\\\n]+`),
  named(" ?= ?", String.raw`[^"'&\s\\]+`),
  // After a colon, a short plain word is the sentence going on.
  named(`: ?["']?`, String.raw`(?![a-z]{1,15}\b(?![_-]))[^"'&,\s]+`),
  named(String.raw`(?<=<[\w:-]{1,60})>`, "[^<]+"),
  [/(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}@/g, `$1${REDACTED}@`],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w.-]+|\bwhsec_[\w+/=]+/g, REDACTED],
]

export function isSecretName(name: string): boolean {
  return SECRET_KEY.test(name)
}

/** Cuts text to a size in bytes, hides what looks like a secret, and makes it storable. */
export function captureText(text: string, maxBytes: number): string {
  // The margin keeps a secret that straddles the cut recognisable.
  const kept = redact(text.slice(0, maxBytes + 300)).replaceAll("\0", "\\0")
  if (Buffer.byteLength(kept) <= maxBytes) return kept.toWellFormed()
  return `${Buffer.from(kept).toString("utf8", 0, maxBytes - 6)}…`
}

const stringify = configure({ deterministic: false, maximumDepth: 12, maximumBreadth: 1000 })

/** Any value as JSON of a bounded size, without secrets. Never throws. */
export function captureJson(value: unknown, maxBytes: number): string | undefined {
  let budget = maxBytes
  const replacer = (key: string, item: unknown): unknown => {
    budget -= key.length + 1
    if (budget < 0) return undefined
    if (item && isSecretName(key)) return REDACTED
    if (item instanceof Error) item = withoutStatementsOf(item, String(item))
    if (typeof item === "bigint") return String(item)
    if (typeof item !== "string") return item
    // A short string keeps its NULs, which JSON can hold.
    const text = item.length > budget ? captureText(item, Math.max(budget >> 1, 20)) : redact(item)
    budget -= text.length
    return text
  }
  try {
    const json = stringify(value, replacer)
    if (json === undefined || (budget >= 0 && Buffer.byteLength(json) <= maxBytes)) return json
    return JSON.stringify(`Too large to keep whole: ${captureText(json, maxBytes >> 2)}`)
  } catch {
    return JSON.stringify("Could not be read")
  }
}

function redact(text: string): string {
  return SECRETS_IN_TEXT.reduce((kept, [pattern, hidden]) => kept.replace(pattern, hidden), text)
}

export interface CapturedError {
  failure: Failure
  stack?: string
  retry_after_seconds?: number
}

/** Whatever was thrown, in under 16 KB. An error's other properties often hold credentials. */
export function captureError(thrown: unknown): CapturedError {
  try {
    const error = Object(thrown) as Partial<JobError>
    const known = JobError.is(thrown) ? thrown : undefined
    const text = typeof thrown === "string" ? thrown : error.message
    const message = captureText(
      (typeof text === "string" && withoutStatementsOf(thrown, text).trim()) ||
        `Threw ${captureJson(error.name ?? thrown, 1000)}`,
      4000,
    )
    const causes = [error.stack, (error.cause as Error | undefined)?.stack]
    const stack = causes
      .filter((part) => typeof part === "string")
      .map((part) => captureText(withoutStatementsOf(thrown, part), 4000))
    const guessed = isLostConnection(message) ? "network" : "unknown"
    return {
      failure: {
        kind: known && ERROR_KINDS.includes(known.kind) ? known.kind : guessed,
        message,
        cause: captureText(
          (typeof known?.cause === "string" && known.cause.trim()) || generalise(message),
          300,
        ),
        code: typeof known?.code === "string" ? captureText(known.code, 100) : undefined,
        remedy: known?.remedy && captureText(known.remedy, 1000),
        details: known?.details && captureDetails(known.details),
      },
      stack: stack.join("\nCaused by: ") || undefined,
      retry_after_seconds: Number(known?.retry_after_seconds) || undefined,
    }
  } catch {
    const message = "Threw something that could not be read"
    return { failure: { kind: "unknown", message, cause: message } }
  }
}

/** A message's first line without its ids and long numbers, so that like failures group. */
function generalise(message: string): string {
  return message.split("\n", 1)[0].replaceAll(/\b[a-z]+_[0-9A-Z]{26}\b|\b\d{4,}\b/g, "…")
}

/** Details are stored as jsonb, which takes no NUL and no lone surrogate in a key or a value. */
function captureDetails(details: object): Failure["details"] {
  const parsed = JSON.parse(captureJson(details, 2000) ?? "null", (key, item) => {
    if (key !== captureText(key, 200)) return undefined
    return typeof item === "string" ? captureText(item, 2000) : item
  })
  return typeof parsed === "object" ? parsed : undefined
}
