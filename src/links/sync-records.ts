import { defineLink } from "@medusajs/framework/utils"
import CustomerModule from "@medusajs/medusa/customer"
import OrderModule from "@medusajs/medusa/order"
import SyncModule from "../modules/sync"

// Read-only links have no table. Query looks the records up only when `sync_records` is asked for.

export const SYNC_RECORDS_FIELD = "sync_records"

const records = { ...SyncModule.linkable.queueHubRecord.id, alias: SYNC_RECORDS_FIELD }

defineLink(
  { linkable: OrderModule.linkable.order, field: "id" },
  { ...records, primaryKey: "order_id" },
  { readOnly: true, isList: true },
)

defineLink(
  { linkable: CustomerModule.linkable.customer, field: "id" },
  { ...records, primaryKey: "local_id" },
  { readOnly: true, isList: true },
)
