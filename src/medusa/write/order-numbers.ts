import type { Sql } from "../../modules/sync/types"
import { ORDER_COUNTER } from "../read/order-numbers"

/** A number further ahead is none of the sequence's, but a custom one or an imported order's. */
const FURTHEST_AHEAD = 100_000

/**
 * Uses up Medusa's order numbers as far as the highest of these. It draws each one, because
 * `setval` could move the sequence back behind a checkout that has just drawn a higher number.
 */
export async function skipOrderNumbers(db: Sql, references: string[]): Promise<void> {
  const numbers = references.filter((reference) => /^\d{1,9}$/.test(reference)).map(Number)
  await db.query(
    `select count(nextval(counter))
    from ${ORDER_COUNTER},
      generate_series(drawn + 1, (
        select max(n) from unnest(cast(:numbers as int[])) n where n <= drawn + ${FURTHEST_AHEAD}))`,
    { numbers },
  )
}
