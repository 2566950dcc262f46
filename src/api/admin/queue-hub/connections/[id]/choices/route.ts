import type { AuthenticatedMedusaRequest, MedusaResponse } from "@medusajs/framework/http"
import { askRemote, refuse } from "../../../../../../flows/connections/session"
import { invalid } from "../../../../../../modules/queue/validate"
import type { ChoicesResponse } from "../../../../../../types/sync"
import { parseQuery } from "../../../parse"
import { ListChoices } from "../../validators"

export async function GET(
  req: AuthenticatedMedusaRequest,
  res: MedusaResponse<ChoicesResponse>,
): Promise<void> {
  const { kind, field = "", q } = parseQuery(req, ListChoices)
  const choices = await askRemote(req.scope, req.params.id, async ({ remote, connection }) => {
    const lookup = kind && remote.lookups?.[kind]
    if (lookup) return lookup.search(q.trim())
    if (remote.choices && Object.hasOwn(remote.choices, field))
      return remote.choices[field](q.trim())
    throw invalid(`${connection.name} has no choices for "${kind ?? field}"`)
  }).catch(refuse)
  res.json({ choices })
}
