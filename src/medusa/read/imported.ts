// What an import brings reaches no other connection unless its source forwards. These are SQL.

/** In the metadata of a fulfillment that an import recorded. */
export const SHIPPED_BY_SOURCE = "queue_hub_imported"

/** Marks the customers that an import made. */
export const IMPORTER = "queue-hub-import"

export const orderIsImported = (id: string): string =>
  `exists (select from queue_hub_imported_order where order_id = ${id})`

/** So too once the source's connection is removed. */
export const orderIsWithheld = (id: string): string => `exists (
  select from queue_hub_imported_order imported where imported.order_id = ${id} and not exists (
    select from queue_hub_import where connection_id = imported.connection_id and settings -> 'forward' = 'true'
  ))`

/** Of the customer `c`: the store knows them from withheld orders alone. */
export const CUSTOMER_IS_WITHHELD = `(c.created_by is not distinct from '${IMPORTER}' and not c.has_account and not exists (
  select from "order" own where own.customer_id = c.id and own.deleted_at is null and not ${orderIsWithheld("own.id")}
))`
