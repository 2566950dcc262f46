import type { MedusaContainer } from "@medusajs/framework/types"
import { hash } from "node:crypto"
import { syncService } from "../../modules/sync"
import type { LedgerRecord } from "../../modules/sync/ledger"
import { skipped } from "../records/attempt"
import { freeStrandedJobs } from "./halt"

export const BUYER_WAS_ERASED = skipped("customer_erased", "Its customer was erased")

/** Salted, so that nobody can tell that two records are one person's. */
export function buyerDigest({ id }: Pick<LedgerRecord, "id">, email: string): string {
  return hash("sha256", id + email.trim().toLowerCase())
}

/** Ends for good the person's orders that have not reached the store. Returns their records' ids. */
export async function forgetHeldOrders(
  container: MedusaContainer,
  email: string,
): Promise<string[]> {
  const { db, ledger } = syncService(container)
  const records = await db.query<LedgerRecord>(
    `select * from queue_hub_record where entity = 'import' and order_id is null
      and notes ->> 'buyer_digest' = encode(sha256(convert_to(id || ?, 'UTF8')), 'hex')`,
    [email],
  )
  for (const { id } of records) {
    // The digest stays, so that an erasure which stops halfway finds the order again.
    await ledger.counterpart.amendNotes(id, ({ buyer_digest }) => ({
      buyer_digest,
      buyer_erased: true,
    }))
    await ledger.state.finish(id, BUYER_WAS_ERASED)
  }
  for (const id of new Set(records.map(({ connection_id }) => connection_id)))
    await freeStrandedJobs(container, id)
  return records.map(({ id }) => id)
}
