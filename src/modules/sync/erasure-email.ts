import { z } from "@medusajs/framework/zod"
import { bareAddress, storableText } from "../queue/validate"

/** Looser than a checkout's. */
export const erasureEmail = storableText
  .max(1000)
  .transform(bareAddress)
  .pipe(z.string().regex(/^[^\s\p{Cc}@,;<>]+@[^\s\p{Cc}@,;<>]+$/u, "Expected one email address"))
