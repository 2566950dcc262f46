import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { exportMappings } from "../../../../../../../flows/mappings/files"
import { sendCsv } from "../../../../send-csv"

export async function GET(req: AuthenticatedMedusaRequest, res: MedusaResponse): Promise<void> {
  await sendCsv(res, "mappings", await exportMappings(req.scope, req.params.id))
}
