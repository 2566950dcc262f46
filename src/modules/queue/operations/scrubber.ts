import type { Failure } from "../types"

const ERASED = "[erased]"

/** Who is to be erased from the jobs. */
export interface Subject {
  /** A job with one of these relation ids belongs to the person. */
  relation_ids: string[]
  /** A job that mentions one of these addresses belongs to the person too. */
  emails: string[]
  /** Names, streets, phone numbers and the like, removed from their jobs only. */
  terms: string[]
  /** Job types whose payloads hold no personal data, though a name may spell one of their words. */
  impersonal_types?: string[]
}

/** The fields of `details.fix` by which the hub picks the fix that it offers. */
const FIX_CODES = ["type", "kind", "check"]

const ID_OR_AMOUNT = /^(?:[a-z]+_[0-9A-Z]{26}|-?\d+\.\d+)$/
const IMPERSONAL_KEY =
  /(?:^|_)(?:ids?|sku|amount|total|price|quantity|currency(?:_code)?)$|[a-z]Ids?$/

function anyOf(texts: string[]): string {
  const longestFirst = texts.toSorted((a, b) => b.length - a.length)
  const escaped = longestFirst.map((text) => text.replaceAll(/[\\^$.*+?()[\]{}|/]/g, "\\$&"))
  return escaped.join("|") || "(?!)"
}

/** Takes one person out of text and JSON. */
export class Scrubber {
  /** Their email addresses in lower case, both plain and URL-encoded. */
  readonly spellings: string[]
  private readonly email: RegExp
  private readonly term: RegExp

  constructor({ emails, terms }: Pick<Subject, "emails" | "terms">) {
    const spellings = emails.flatMap((email) => [email, encodeURIComponent(email)])
    this.spellings = [...new Set(spellings.map((text) => text.toLowerCase()))]
    // A match must not be the tail of a longer address. It may follow an escape such as "%20" or "\n".
    const start = String.raw`(?<=^|[^\p{L}\p{N}_.+-]|%(?!2B)[0-9A-F]{2}|\\[nrt]|\\u[0-9A-F]{4})`
    const end = String.raw`(?![\p{L}\p{N}]|[.-][\p{L}\p{N}])`
    this.email = new RegExp(`${start}(?:${anyOf(this.spellings)})${end}`, "giu")
    const words = anyOf(terms.map((term) => term.trim()).filter((term) => term.length > 1))
    const edge = String.raw`[\p{L}\p{N}_]`
    this.term = new RegExp(String.raw`(?<!${edge}|\d\.)(?:${words})(?!${edge}|\.\d)`, "giu")
  }

  mentions(value: unknown): boolean {
    return (JSON.stringify(value) ?? "").search(this.email) >= 0
  }

  withoutEmail(text: string): string {
    return text.replace(this.email, ERASED)
  }

  text(text: string): string {
    return this.withoutEmail(text).replace(this.term, ERASED)
  }

  /**
   * An object with their email in it describes them, so it loses all but ids and amounts, which
   * covers what the store does not know of them. Elsewhere only what it knows is taken out.
   */
  json<Value>(value: Value, { key = "", theirs = false } = {}): Value {
    if (typeof value === "string") {
      const impersonal = ID_OR_AMOUNT.test(value) || IMPERSONAL_KEY.test(key)
      return (impersonal ? this.withoutEmail(value) : theirs ? ERASED : this.text(value)) as Value
    }
    if (Array.isArray(value)) return value.map((item) => this.json(item, { key, theirs })) as Value
    if (!value || typeof value !== "object") return value
    const entries = Object.entries(value)
    theirs ||= entries.some(
      ([, item]) => typeof item === "string" && this.spellings.includes(item.trim().toLowerCase()),
    )
    return Object.fromEntries(
      entries.map(([name, item]) => [
        this.withoutEmail(name),
        this.json(item, { key: name, theirs: theirs || this.mentions(name) }),
      ]),
    ) as Value
  }

  /**
   * Drops the message, because a remote may quote a person in any form. The scrubbed cause stays, so
   * that the failure is still grouped with others like it. Codes are never rewritten.
   */
  failure({ kind, code, remedy, details, ...failure }: Failure): Failure {
    const cause = this.text(failure.cause)
    const message = `${cause} (the details were erased)`
    return {
      kind,
      code,
      cause,
      message,
      remedy: remedy && this.text(remedy),
      details: this.details(details),
    }
  }

  /** A person's name may spell one of the codes in a fix, such as "link" or "map". */
  private details(details: Failure["details"]): Failure["details"] {
    const scrubbed = this.json(details)
    const fix = Object(details?.fix)
    const codes = FIX_CODES.filter((name) => typeof fix[name] === "string")
    if (!codes.length) return scrubbed
    const kept = Object.fromEntries(codes.map((name) => [name, this.withoutEmail(fix[name])]))
    return { ...scrubbed, fix: { ...Object(scrubbed?.fix), ...kept } }
  }
}
