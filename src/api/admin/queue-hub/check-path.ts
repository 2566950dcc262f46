import type { MedusaNextFunction, MedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { invalid } from "../../../modules/queue/validate"

/** Refuses an id with a NUL, the one character that a path can hold and PostgreSQL cannot. */
export function checkPath(
  req: MedusaRequest,
  _res: MedusaResponse,
  next: MedusaNextFunction,
): void {
  const id = req.path.split("/").find((segment) => segment.includes("%00"))
  next(id && invalid(`Invalid path: id: "${id}" contains invalid characters`))
}
