import { JobError } from "../../../src"
import { MemoryErp } from "../../sync/support/memory-erp"

/** A memory ERP whose faults are plain data too, so that all of it can travel as JSON. */
export class PortableErp extends MemoryErp {
  /** The store's ids of the orders and customers that it refuses to save. */
  refused = []

  before = async (_kind, { document }) => {
    if (this.refused.includes(document.id)) throw new JobError("validation", "The period is closed")
  }
}

/** Reads ERPs by account, as `JSON.stringify` wrote them. */
export function parseErps(json: string): Record<string, PortableErp> {
  const accounts = JSON.parse(json, (key, value) =>
    key === "changed_at" ? new Date(value) : value,
  )
  return Object.fromEntries(
    Object.entries(accounts).map(([name, data]) => [name, Object.assign(new PortableErp(), data)]),
  )
}
