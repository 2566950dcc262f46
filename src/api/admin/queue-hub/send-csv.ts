import type { MedusaResponse } from "@medusajs/framework/http"
import { logger } from "@medusajs/framework/logger"
import type { Readable } from "node:stream"
import { pipeline } from "node:stream/promises"

export async function sendCsv(res: MedusaResponse, name: string, csv: Readable): Promise<void> {
  res.attachment(`${name}.csv`)
  // The headers are already sent, so a failure can only close the connection, as `pipeline` does.
  await pipeline(csv, res).catch((error) => {
    if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") logger.error(error)
  })
}
