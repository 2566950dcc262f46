import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { z } from "@medusajs/framework/zod"
import readBody from "raw-body"
import {
  decodeFile,
  MAX_FILE_BYTES,
  TOO_LARGE,
} from "../../../../../../../flows/mappings/files/table"
import { invalid } from "../../../../../../../modules/queue/validate"
import type { MappingImport } from "../../../../../../../types/reports"
import { importMappingsWorkflow } from "../../../../../../../workflows/mappings/import-mappings"
import { parseQuery } from "../../../../parse"
import { flag, text } from "../../../../query-values"

const ImportMappings = z.strictObject({ dry_run: flag.default(false), encoding: text.optional() })

export async function POST(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<MappingImport>,
): Promise<void> {
  const { dry_run, encoding } = parseQuery(req, ImportMappings)
  const limits = { limit: MAX_FILE_BYTES, length: req.headers["content-length"] }
  const bytes = await readBody(req, limits).catch((error) => {
    // A browser reads the reply only once its upload has ended, so read the rest and discard it.
    req.resume()
    throw invalid(error.type === "entity.too.large" ? TOO_LARGE : error.message)
  })
  const input = { connection_id: req.params.id, text: decodeFile(bytes, encoding), dry_run }
  const { result } = await importMappingsWorkflow(req.scope).run({ input })
  const [fault] = result.errors
  if (fault && !dry_run) throw invalid(`Nothing was imported. Line ${fault.line}: ${fault.message}`)
  res.json(result)
}
