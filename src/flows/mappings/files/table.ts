import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js"
import { CsvError, type Options, parse } from "csv-parse"
import { parse as parseAtOnce } from "csv-parse/sync"
import { Readable } from "node:stream"
import { setImmediate as yieldTurn } from "node:timers/promises"
import { invalid } from "../../../modules/queue/validate"
import { type Cell, readCell } from "./cells"

export const MAX_FILE_BYTES = 20 * 1024 * 1024
export const TOO_LARGE = "The file is larger than 20 MB. Split it, and import each part."

export const COLUMNS = ["kind", "key", "label", "remote_id", "remote_label"] as const
type Column = (typeof COLUMNS)[number]

export interface Row extends Record<Column, Cell> {
  line: number
  /** It has values beyond the header's last column. */
  overflows: boolean
}

const DELIMITERS = [",", ";", "\t", "|"]
const MAX_TITLE_LINES = 50
const CHUNK_BYTES = 64 * 1024

const OPTIONS: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  trim: true,
  max_record_size: CHUNK_BYTES,
}

/** For comparing names: "Remote ID" is "remoteid". */
export const squeeze = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll(/[^a-z]/g, "")

/** A file's byte-order mark overrides `encoding`. */
export function decodeFile(bytes: Uint8Array, encoding = "utf-8"): string {
  if (!normalizeEncoding(encoding))
    throw invalid(`"${encoding}" is not an encoding, such as utf-8 or windows-1252`)
  return legacyHookDecode(bytes, encoding)
}

interface Header {
  delimiter: string
  names: string[]
  /** How many lines, and how many characters, stand above it. */
  lines: number
  offset: number
}

function namesIn(line: string, delimiter: string): string[] {
  const options = { ...OPTIONS, delimiter, skip_records_with_error: true }
  return ((parseAtOnce(line, options)[0] ?? []) as string[]).map(squeeze)
}

function findHeader(text: string): Header {
  const lines = text.slice(0, CHUNK_BYTES).matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)
  for (const [index, match] of [...lines].slice(0, MAX_TITLE_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const names = namesIn(match[1], delimiter)
      const hasKey = (names.includes("kind") && names.includes("key")) || names.includes("sku")
      if (!hasKey || !names.includes("remoteid")) continue
      const twice = COLUMNS.find((name) => names.filter((one) => one === squeeze(name)).length > 1)
      if (twice) throw invalid(`Line ${index + 1}: there are two columns named "${twice}"`)
      return { delimiter, names, lines: index, offset: match.index }
    }
  }
  throw invalid(
    "The file has no header row with the columns kind, key and remote_id. If it is a workbook, save it as CSV.",
  )
}

/** A piece at a time, so that a large file holds up no job or request. */
async function* chunksOf(text: string): AsyncGenerator<Buffer> {
  const bytes = Buffer.from(text)
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    yield bytes.subarray(start, start + CHUNK_BYTES)
    await yieldTurn()
  }
}

/** The rows below the header, without empty ones. A column named "sku" stands for kind and key. */
export async function* readRows(text: string): AsyncGenerator<Row> {
  const { delimiter, names, lines, offset } = findHeader(text)
  const onlySkus = !(names.includes("kind") && names.includes("key"))
  const places = COLUMNS.map((name) =>
    names.indexOf(onlySkus && name === "key" ? "sku" : squeeze(name)),
  )
  const records = Readable.from(chunksOf(text.slice(offset))).pipe(
    parse({ ...OPTIONS, delimiter, info: true }),
  ) as AsyncIterable<{ record: string[]; info: { lines: number } }>
  let line = lines
  try {
    for await (const { record, info } of records) {
      line = lines + info.lines
      const [kind, key, label, remote_id, remote_label] = places.map((at) => readCell(record[at]))
      const isHeader = squeeze(remote_id.text) === "remoteid"
      if (isHeader || record.every((value) => !value.trim())) continue
      const overflows = record.slice(names.length).some((value) => value.trim())
      if (onlySkus) kind.text ||= "sku"
      yield { kind, key, label, remote_id, remote_label, line, overflows }
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    throw invalid(
      `After line ${line}, a quotation mark is not closed or has text after it, or a row is too long`,
    )
  }
}
