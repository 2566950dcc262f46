import { parseDateTime } from "@internationalized/date"
import type { MedusaContainer } from "@medusajs/framework/types"
import { z } from "@medusajs/framework/zod"
import type { ImportStart } from "../../connectors/source"
import { queueService, zoneOf } from "../../modules/queue"
import { startYears, validate } from "../../modules/queue/validate"

export const typedStart = z.strictObject({
  after_id: z
    .union([z.string(), z.number()])
    .transform((id) => String(id).trim().replace(/^#\s*/, ""))
    .pipe(z.string().regex(/^\d{1,18}$/, "Expected the order's id in its shop, such as 80"))
    .optional(),
  after_date: z
    .string()
    .trim()
    .transform((text) => text.replace(" ", "T").replace(/(\.\d{3})\d+/, "$1"))
    .pipe(
      z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })], {
        error: "Expected a date such as 2030-01-31 or 2030-01-31T09:00:00Z",
      }),
    )
    .pipe(startYears)
    .optional(),
})
export type TypedStart = z.input<typeof typedStart>

/** A date, or a time without a zone, is read in the store's time zone. */
export async function readStart(
  container: MedusaContainer,
  typed: TypedStart,
): Promise<ImportStart> {
  const { after_id, after_date: text } = validate(typedStart, typed, "request")
  if (!text) return { after_id }
  const zone = zoneOf(await queueService(container).getSettings())
  const at = /T.*[Z+-]/.test(text) ? new Date(text) : parseDateTime(text).toDate(zone)
  return { after_id, after_date: at.toISOString() }
}
