// Customer payments are only ever made by staff, and the role need not be allowed to change them.
import { refusal } from "../refusal"
import type { NetSuiteApi } from "./api"
import { applyRow } from "./balances"
import { failedFor } from "./failures"

/** Sets all that the payment gives an invoice, in hundredths. */
export async function applyPayment(
  api: NetSuiteApi,
  id: string,
  invoice: string,
  amount: number,
): Promise<void> {
  const row = amount
    ? applyRow(invoice, amount)
    : { ...applyRow(invoice, 0), apply: false, amount: undefined }
  await api.update("customerPayment", id, { apply: { items: [row] } }).catch((error) => {
    // As a failure to sign in, it would put the whole queue on hold.
    if (!failedFor(error, "permission")) throw error
    throw refusal(
      "NetSuite",
      "the role may not change a customer payment that staff entered",
      'Give the role the permission "Customer Payment" at the level Edit, then retry.',
    )
  })
}
