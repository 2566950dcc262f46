import { LRUCache } from "lru-cache"
import { stringify } from "safe-stable-stringify"
import { JobError, type JobLog } from "../../modules/queue"
import { secretPatterns } from "./secret-patterns"

/** Tokens are renewed, so only those that were used last are kept. */
const MAX_LEARNED = 20

/** Hides a connection's own secrets, which a remote may quote back under any name. */
export class Redactor {
  private readonly own: RegExp[]
  private readonly learned = new LRUCache<string, RegExp[]>({
    max: MAX_LEARNED,
    memoMethod: secretPatterns,
  })

  constructor(values: unknown[]) {
    this.own = values
      .filter((value) => typeof value === "string")
      // Longest first, in case one secret is a part of another.
      .toSorted((a, b) => b.length - a.length)
      .flatMap(secretPatterns)
  }

  /** From now on also hides this, such as a token that the remote issued for the secrets. */
  learn(credential: string): void {
    this.learned.memo(credential)
  }

  /** Runs `work`, and cleans whatever it throws. */
  async guard<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work()
    } catch (error) {
      if (typeof error === "string") throw this.text(error)
      const seen = new Set<unknown>()
      for (
        let link = error;
        link instanceof Object && !seen.has(link);
        link = (link as Error).cause
      ) {
        seen.add(link)
        for (const field of ["message", "stack", "cause", "remedy"]) {
          const value = Reflect.get(link, field)
          if (typeof value === "string") Reflect.set(link, field, this.text(value))
        }
      }
      if (JobError.is(error)) Object.assign(error, { details: this.data(error.details) })
      throw error
    }
  }

  log(log: JobLog, debug = false): JobLog {
    const clean =
      (level: keyof JobLog): JobLog["info"] =>
      (message, data) =>
        log[level](this.text(message), this.data(data))
    return {
      debug: debug ? clean("debug") : log.debug,
      info: clean("info"),
      warn: clean("warn"),
      error: clean("error"),
    }
  }

  text(text: string): string {
    return [...this.learned.values(), this.own]
      .flat()
      .reduce((kept, pattern) => kept.replace(pattern, "[redacted]"), String(text))
  }

  data(data: unknown): unknown {
    const json = stringify(data, (_key, value) =>
      typeof value === "string" ? this.text(value) : value,
    )
    return json && JSON.parse(json)
  }
}
