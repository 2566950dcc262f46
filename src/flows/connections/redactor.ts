import { stringify } from "safe-stable-stringify"
import { JobError, type JobLog } from "../../modules/queue"

/** Anything shorter would also match ordinary words. */
const SHORTEST_SECRET = 6

/** Hides a connection's own secrets, which a remote may quote back under any name. */
export class Redactor {
  private readonly secrets: string[]

  constructor(values: unknown[]) {
    this.secrets = values
      .filter((value) => typeof value === "string")
      .flatMap((value) => [value, value.replace(/^(whsec_|bearer |basic )/i, "")])
      .flatMap((value) => [value, encodeURIComponent(value.toWellFormed())])
      .filter((value) => value.length >= SHORTEST_SECRET)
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

  private text(text: string): string {
    return this.secrets.reduce(
      (kept, secret) => kept.replaceAll(secret, "[redacted]"),
      String(text),
    )
  }

  private data(data: unknown): unknown {
    const json = stringify(data, (_key, value) =>
      typeof value === "string" ? this.text(value) : value,
    )
    return json && JSON.parse(json)
  }
}
