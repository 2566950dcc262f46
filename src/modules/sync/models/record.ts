import { model } from "@medusajs/framework/utils"
import { RECORD_STATES } from "../ledger"

/** The ledger as other code may read it through Query. `Ledger` does the writing. */
export const QueueHubRecord = model.define("queue_hub_record", {
  id: model.id({ prefix: "rec" }).primaryKey(),
  connection_id: model.text(),
  entity: model.text(),
  local_id: model.text(),
  order_id: model.text().nullable(),
  reference: model.text().nullable(),
  state: model.enum([...RECORD_STATES]),
  reason: model.text().nullable(),
  origin: model.enum(["store", "remote"]),
  link: model.text().nullable(),
  remote: model.json().nullable(),
  amount: model.text().nullable(),
  currency_code: model.text().nullable(),
  error: model.json().nullable(),
  synced_at: model.dateTime().nullable(),
})
