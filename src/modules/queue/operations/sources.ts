import type { MedusaContainer } from "@medusajs/framework/types"
import { captureError } from "../capture"
import { finishOrFail } from "../within"

/** Asks each source for its list. One that throws or hangs gives a fault, and spoils no other's. */
export async function askSources<Item>(
  sources: Iterable<{ list(container: MedusaContainer): Promise<Item[]> }>,
  container: MedusaContainer,
  seconds: number,
): Promise<{ found: Item[]; faults: string[] }> {
  const answers = await Promise.allSettled(
    [...sources].map(async (source) => finishOrFail(seconds, source.list(container))),
  )
  return {
    found: answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : [])),
    faults: answers.flatMap((answer) =>
      answer.status === "rejected" ? captureError(answer.reason).failure.message : [],
    ),
  }
}
