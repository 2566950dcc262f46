import { Client } from "@medusajs/framework/pg"
import type { Cluster } from "./cluster"
import { sql, within, type Context } from "./context"

/** A sweep looks back three minutes, so one that begins this long after a change has passed it by. */
const PASSED_BY_SECONDS = 200
const LONGEST_SECONDS = 600

// As Medusa would: the amount in both of its columns, and the order stamped with the present time.
const CHARGE_MORE_FOR_SHIPPING = `
  with raised as (
    update order_shipping_method
    set amount = amount + 1, raw_amount = raw_amount || jsonb_build_object('value', (amount + 1)::text)
    where id in (select shipping_method_id from order_shipping where order_id = any($1))
  )
  update "order" set updated_at = now() where id = any($1) returning updated_at`

const ALL_HAVE_PASSED = `
  select bool_and(at > $1::timestamptz + interval '${PASSED_BY_SECONDS} seconds') as passed
  from queue_hub_cursor where name = 'sweep'`

/**
 * Changes orders in SQL, which fires no event, and commits only when every connection's sweep has
 * passed the change by. Says whether they all did. PostgreSQL must stay up meanwhile.
 */
export async function changeInLongTransaction(
  context: Context,
  { database_url }: Cluster,
  orderIds: string[],
): Promise<boolean> {
  const client = new Client(database_url)
  await client.connect()
  context.onClose(() => client.end())
  await client.query("begin")
  const [{ updated_at }] = (await client.query(CHARGE_MORE_FOR_SHIPPING, [orderIds])).rows
  const wasPassedBy = await within(
    context,
    LONGEST_SECONDS,
    async () =>
      (await sql<{ passed: boolean }>(database_url, ALL_HAVE_PASSED, [updated_at]))[0].passed,
    5,
  )
  await client.query("commit")
  await client.end()
  context.log("The long transaction has committed")
  return wasPassedBy
}
