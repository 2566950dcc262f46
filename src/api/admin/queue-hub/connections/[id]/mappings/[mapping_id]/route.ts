import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import type { DeleteResponse } from "@medusajs/framework/types"
import { deleteMappingWorkflow } from "../../../../../../../workflows/mappings/delete-mapping"

export async function DELETE(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<DeleteResponse<"mapping">>,
): Promise<void> {
  const { id: connection_id, mapping_id: id } = req.params
  await deleteMappingWorkflow(req.scope).run({ input: { connection_id, id } })
  res.json({ id, object: "mapping", deleted: true })
}
