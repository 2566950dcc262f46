import Table from "cli-table3"
import { createWriteStream } from "node:fs"
import { createInterface } from "node:readline/promises"
import type { Readable } from "node:stream"
import { pipeline } from "node:stream/promises"

/** `trouble` means that the command worked, but found a problem or ran a job that failed. */
export const EXIT = { ok: 0, trouble: 1, error: 2 } as const

const PROGRESS_MS = 2000
const MAX_CELL_LENGTH = 60
const CONTROL_CHARACTERS = /[\p{Cc}\p{Bidi_Control}]/gu

export interface Report {
  /** What `--json` prints. */
  data: object
  /** What is printed otherwise: lines, and tables whose first row is the header. */
  text: (string | Cell[][])[]
  trouble?: boolean
}

type Cell = string | number | null
export type Write = (text: string, done?: () => void) => void

/** Keeps standard output for the report: whatever the store or a handler logs goes to standard error. */
export function takeStdout(): Write {
  const write = process.stdout.write.bind(process.stdout)
  process.stdout.write = process.stderr.write.bind(process.stderr)
  // The reader has gone, as happens when the output is piped into `head`.
  process.stdout.on("error", () => process.exit())
  return write
}

/** Removes control characters, with which text from a remote could send commands to the terminal. */
export function printable(text: string): string {
  return text.replaceAll(CONTROL_CHARACTERS, " ")
}

/** One line. JSON escapes the common control characters by itself, but not the rest. */
export function jsonLine(data: object): string {
  const escape = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`
  return `${JSON.stringify(data).replaceAll(CONTROL_CHARACTERS, escape)}\n`
}

export function shorten(text: string): string {
  return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH - 1)}…` : text
}

function table([head, ...rows]: Cell[][]): string {
  const drawn = new Table({
    head: head.map(String),
    style: { head: [], border: [], compact: true },
  })
  const cell = (value: Cell): Table.Cell =>
    typeof value === "number"
      ? { content: value.toLocaleString("en"), hAlign: "right" }
      : printable(value ?? "")
  drawn.push(...rows.map((row) => row.map(cell)))
  return drawn.toString()
}

export function render({ text }: Report): string {
  const blocks = text.filter((block) => typeof block === "string" || block.length > 1)
  return blocks
    .map((block) => `${typeof block === "string" ? printable(block) : table(block)}\n`)
    .join("")
}

/** Prints the progress every two seconds. Work that ends sooner prints nothing. */
export async function withProgress<Result>(
  describe: () => string,
  work: Promise<Result>,
): Promise<Result> {
  const { stderr } = process
  const clear = stderr.isTTY ? "\r\x1b[K" : ""
  const timer = setInterval(
    () => stderr.write(`${clear}${printable(describe())}${clear ? "" : "\n"}`),
    PROGRESS_MS,
  )
  try {
    return await work
  } finally {
    clearInterval(timer)
    stderr.write(clear)
  }
}

/** Throws unless `--yes` was given or a person agrees. */
export async function confirm(yes: boolean | undefined, question: string): Promise<void> {
  if (yes) return
  if (!process.stdin.isTTY)
    throw new Error(`${question} There is no terminal to ask, so add --yes.`)
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await terminal.question(`${printable(question)} [y/N] `).catch(() => "")
  terminal.close()
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error("Nothing was changed.")
}

export function saveFile(path: string, content: Readable): Promise<void> {
  return pipeline(content, createWriteStream(path))
}
