import type { AuthenticatedMedusaRequest } from "@medusajs/framework/http"
import { readApiKeyTitle, readUserEmail } from "../../../medusa/read/admins"

/** Names the caller by email or by the key's title, since an id says nothing once they are deleted. */
export async function actorOf({
  auth_context,
  scope,
}: AuthenticatedMedusaRequest): Promise<string> {
  const { actor_id: id, actor_type } = auth_context
  if (actor_type === "api-key") return `API key "${await readApiKeyTitle(scope, id)}"`
  return (await readUserEmail(scope, id)) ?? id
}
