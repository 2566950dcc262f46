import type { Readable } from "node:stream"

const MAX_REPLY_BYTES = 10 * 1024 * 1024
/** How much of an oversized body is kept, for its beginning to be quoted. */
const OVERSIZED_KEPT_BYTES = 64 * 1024
const OPTIONAL_BODY_WAIT_MS = 1000

export interface Body {
  text: string
  /** The text is only its beginning. */
  oversized: boolean
}

/** Stops reading, which closes the socket, once the body is over the limit. */
export async function readBody(stream: Readable): Promise<Body> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    chunks.push(chunk)
    size += chunk.length
    if (size > MAX_REPLY_BYTES) break
  }
  const oversized = size > MAX_REPLY_BYTES
  const bytes = Buffer.concat(chunks, oversized ? OVERSIZED_KEPT_BYTES : size)
  return { text: new TextDecoder().decode(bytes), oversized }
}

/**
 * For a body that only the log wants. One that stalls or breaks off counts as empty, since the part
 * that came could end in half a secret, which cannot be recognised.
 */
export async function readOptionalBody(stream: Readable): Promise<Body> {
  const timer = setTimeout(() => stream.destroy(), OPTIONAL_BODY_WAIT_MS)
  try {
    return await readBody(stream)
  } catch {
    return { text: "", oversized: false }
  } finally {
    clearTimeout(timer)
  }
}
