import type { MedusaContainer } from "@medusajs/framework/types"
import { Modules } from "@medusajs/framework/utils"

export async function hasSalesChannel(container: MedusaContainer, id: string): Promise<boolean> {
  return (await container.resolve(Modules.SALES_CHANNEL).listSalesChannels({ id })).length > 0
}

export async function hasStockLocation(container: MedusaContainer, id: string): Promise<boolean> {
  return (await container.resolve(Modules.STOCK_LOCATION).listStockLocations({ id })).length > 0
}
