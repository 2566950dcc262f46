import { dailyWorkCases } from "./daily-work"
import { randomOrderCases } from "./random-orders"
import type { ErpSite } from "./site"
import { openStage, type Stage } from "./stage"

export { CURRENCIES, REGIONS, TAXES } from "./catalogue"
export { staffOrderCases } from "./staff-orders"
export type { ErpSite }

/**
 * An order's whole life, between a real store and any ERP. RANDOM_ORDERS sets how many random
 * orders there are, and RANDOM_SEED which. Returns the way to the store, for further cases.
 */
export function erpCases(site: ErpSite) {
  const cleanups = []
  let stage: Stage
  beforeAll(async () => {
    stage = await openStage(site, (cleanup) => cleanups.unshift(cleanup))
  }, 600_000)
  afterAll(async () => {
    for (const cleanup of cleanups) await cleanup()
  })

  dailyWorkCases(() => stage)
  randomOrderCases(() => stage, Number(process.env.RANDOM_ORDERS ?? site.random_orders ?? 25))
  return () => stage
}
