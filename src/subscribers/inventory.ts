import { rowSubscriber } from "../flows/changes/events"

const { handler, config } = rowSubscriber("inventory", {
  "inventory-level.updated": "inventory_level",
  "inventory.inventory-level.created": "inventory_level",
  "inventory.inventory-level.updated": "inventory_level",
  "inventory.inventory-level.deleted": "inventory_level",
})

export { config }
export default handler
