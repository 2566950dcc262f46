import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { readStoreValues } from "../../../../../../flows/mappings/store-values"
import { syncService } from "../../../../../../modules/sync"
import type { StoreValuesResponse } from "../../../../../../types/sync"
import { parseQuery } from "../../../parse"
import { ListStoreValues } from "../../validators"

export async function GET(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<StoreValuesResponse>,
): Promise<void> {
  const { kind, q, limit } = parseQuery(req, ListStoreValues)
  res.json({ values: await readStoreValues(syncService(req.scope).db, kind, q, limit) })
}
