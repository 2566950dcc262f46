import type { MedusaContainer } from "@medusajs/framework/types"
import type { Address } from "../../connectors/documents"
import type { SourceOrder } from "../../connectors/source"
import { processWide } from "../../modules/queue/process-wide"
import type { ImportSettings } from "../../types/imports"
import { problem } from "../common/problem"
import { type Attempt } from "../records/attempt"

export interface ImportCheck {
  name: string
  /** The rule, as a merchant reads it beside its switch: "Billing and shipping address are the same". */
  label: string
  /** Whether it applies to a connection that has not said. The default is true. */
  enabled?: boolean
  /** Returns the reason to stop the order, or nothing to let it pass. */
  check(context: {
    order: SourceOrder
    /** Whether it has yet to ship. */
    open: boolean
    connection: { id: string; name: string; connector: string }
    container: MedusaContainer
  }): string | undefined | Promise<string | undefined>
}

const checks = processWide("queueHubImportChecks", new Map<string, ImportCheck>())

/** Call it from the app's `src/workflows/`, which server and worker processes both load. */
export function registerImportCheck(check: ImportCheck): void {
  checks.set(check.name, check)
}

export function listChecks(settings: ImportSettings): (ImportCheck & { enabled: boolean })[] {
  return [...checks.values()].map((check) => ({
    ...check,
    enabled: settings.checks[check.name] ?? check.enabled ?? true,
  }))
}

/** Throws unless the order is let past the check by name. */
export function stopUnlessWaived(
  { record, connection }: Attempt,
  { name, label }: Pick<ImportCheck, "name" | "label">,
  reason: string | undefined,
  remedy = `Correct the order in ${connection.name}, or waive the check for it.`,
): void {
  if (!reason || record.notes.waived_checks?.includes(name)) return
  throw problem(`Order #${record.reference} was stopped: ${reason}`, {
    code: "check_failed",
    cause: `the check "${label}" failed`,
    remedy,
    fix: { type: "waive", check: name },
  })
}

export async function runChecks(
  attempt: Attempt,
  settings: ImportSettings,
  order: SourceOrder,
  open: boolean,
): Promise<void> {
  const { id, name, connector } = attempt.connection
  const context = { order, open, connection: { id, name, connector }, container: attempt.container }
  const waived = attempt.record.notes.waived_checks ?? []
  for (const check of listChecks(settings)) {
    if (check.enabled && !waived.includes(check.name))
      stopUnlessWaived(attempt, check, await check.check(context))
  }
}

const placeOf = ({ address_1, address_2, city, postal_code, country_code }: Address): string =>
  [address_1, address_2, city, postal_code, country_code]
    .join("")
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]/gu, "")

export const sameAddressCheck: ImportCheck = {
  name: "same-address",
  label: "Billing and shipping address are the same",
  enabled: false,
  check: ({ order: { billing_address: billing, shipping_address: shipping } }) =>
    billing && shipping && placeOf(billing) !== placeOf(shipping)
      ? "its billing address differs from its shipping address"
      : undefined,
}
