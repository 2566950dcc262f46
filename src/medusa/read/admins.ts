import type { MedusaContainer } from "@medusajs/framework/types"
import { Modules } from "@medusajs/framework/utils"

export async function readApiKeyTitle(container: MedusaContainer, id: string): Promise<string> {
  return (await container.resolve(Modules.API_KEY).retrieveApiKey(id)).title
}

export async function readUserEmail(
  container: MedusaContainer,
  id: string,
): Promise<string | undefined> {
  const [user] = await container.resolve(Modules.USER).listUsers({ id })
  return user?.email
}
