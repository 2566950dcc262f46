import { container } from "@medusajs/framework"
import { logSchemaMismatch } from "../medusa/schema"
import { isServing } from "../modules/queue/process-role"

// Medusa loads this folder at start-up, after its modules, in every worker mode.
if (isServing()) void logSchemaMismatch(container)
