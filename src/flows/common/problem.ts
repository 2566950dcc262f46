import { JobError } from "../../modules/queue"
import type { Fix } from "../../types/sync"

export interface Advice {
  /** What groups this failure with others under Problems. */
  cause: string
  remedy: string
  fix?: Fix
  /** For a failure that code must recognise later, whatever becomes of its wording. */
  code?: string
}

/** A failure that needs a person. */
export function problem(message: string, { fix, ...advice }: Advice): JobError {
  return new JobError("validation", message, { ...advice, details: fix && { fix } })
}
