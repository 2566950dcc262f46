import { layers } from "./layers.mts"
import { medusaInternals } from "./medusa-internals.mts"
import { medusaTables } from "./medusa-tables.mts"

// The rules that hold the layout of src. .oxlintrc.json says where each applies.
export default {
  meta: { name: "layout" },
  rules: { layers, "medusa-internals": medusaInternals, "medusa-tables": medusaTables },
}
