import { JobError } from "../../modules/queue/job-error"
import type { NetSuiteApi } from "./api"
import { checksOf } from "./checks"
import { ifAllowed } from "./failures"

/** How long a check that passed is not made again. */
const PASS_LASTS_MS = 5 * 60_000

/**
 * Names everything that is missing at once, so that the merchant need not find it order by order.
 * It is also the queue's probe, and a slow account cannot answer thirty requests in a probe's time,
 * so each test goes on from what has lately passed.
 */
export async function testConnection(api: NetSuiteApi): Promise<void> {
  const { memory } = api.context
  const canQuery = await ifAllowed(api.query("SELECT id FROM transaction WHERE id = 0"))
  const missing = new Set<string>()
  for (const [index, check] of checksOf(api, !!canQuery).entries()) {
    const key = `passed:${index}`
    if (canQuery && Date.now() - Number(memory.get(key)) < PASS_LASTS_MS) continue
    const found = [(await check()) || []].flat()
    for (const name of found) missing.add(name)
    if (!found.length) memory.set(key, Date.now())
  }
  if (!missing.size) return
  throw new JobError("authentication", `NetSuite needs ${[...missing].join(", ")}`, {
    remedy:
      "In NetSuite, give permissions under Setup, Users/Roles, Manage Roles, and switch features on under Setup, Company, Enable Features. Choose settings by editing this connection.",
  })
}
