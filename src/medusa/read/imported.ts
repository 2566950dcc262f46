// SQL conditions about imported orders. Such an order is "withheld", and is sent to no other
// connection, unless the import that brought it is set to forward its orders.

/** In the metadata of a fulfillment that an import recorded. */
export const SHIPPED_BY_SOURCE = "queue_hub_imported"

/** Marks the customers that an import made. */
export const IMPORTER = "queue-hub-import"

export const orderIsImported = (id: string): string =>
  `exists (select from queue_hub_imported_order where order_id = ${id})`

/** An imported order is also withheld once the connection that imported it has been removed. */
export const orderIsWithheld = (id: string): string => `exists (
  select from queue_hub_imported_order imported where imported.order_id = ${id} and not exists (
    select from queue_hub_import where connection_id = imported.connection_id and settings -> 'forward' = 'true'
  ))`

/** True if the customer in the row `c` is a guest made by an import, and has only withheld orders. */
export const CUSTOMER_IS_WITHHELD = `(c.created_by is not distinct from '${IMPORTER}' and not c.has_account and not exists (
  select from "order" own where own.customer_id = c.id and own.deleted_at is null and not ${orderIsWithheld("own.id")}
))`
