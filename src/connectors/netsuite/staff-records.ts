import { JobError } from "../../modules/queue/job-error"
import type { NetSuiteApi } from "./api"
import { failedFor } from "./failures"

// A query leaves out, without a word, the records that the role may not see. A list refuses them.

/** The permissions for the records that only staff make. */
export const STAFF_RECORDS = {
  customerPayment: "Customer Payment",
  returnAuthorization: "Return Authorization",
  itemReceipt: "Item Receipt",
}

/** An account without the feature has no such records, so none is hidden. */
export function isHidden(api: NetSuiteApi, type: string): Promise<boolean> {
  return api.send(`record/v1/${type}?limit=1`).then(
    () => false,
    (error) =>
      !failedFor(error, "missing", "refused") &&
      (failedFor(error, "permission") || Promise.reject(error)),
  )
}

/** A payment that cannot be seen would be booked again. */
export async function requireSightOfPayments(api: NetSuiteApi): Promise<void> {
  await api.context.cached("sees payments", async () => {
    if (!(await isHidden(api, "customerPayment"))) return true
    const needed = `NetSuite needs the permission "${STAFF_RECORDS.customerPayment}"`
    throw new JobError("authentication", needed)
  })
}
