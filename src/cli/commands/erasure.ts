import { adviceFor, erasureCsv } from "../../flows/erasure/export"
import { findErasure, listErasures } from "../../flows/erasure/results"
import { counted } from "../../modules/queue/operations/wording"
import { invalid, validate } from "../../modules/queue/validate"
import { erasureEmail } from "../../modules/sync/erasure-email"
import { sqlOn } from "../../modules/sync/sql"
import type { Erasure } from "../../types/operations"
import { actor, peek, withStore } from "../store"
import { confirm, saveFile, withProgress, type Report } from "../terminal"

function describe(erasure: Erasure): Report {
  const { id, customer_ids, order_ids, unshipped_order_ids: unshipped, jobs } = erasure
  const [customers, orders] = [
    counted(customer_ids.length, "customer"),
    counted(order_ids.length, "order"),
  ]
  const rows = erasure.remote_records.map((record) => [
    record.connection_name,
    record.entity,
    record.number ?? record.remote_id ?? `perhaps: ${record.local_id}`,
    record.url,
  ])
  const places = erasure.places_to_check.map(
    (place) => `- ${place.connection_name}: ${adviceFor(place)}`,
  )
  return {
    data: { erasure },
    text: [
      `Erased from ${customers}, ${orders} and ${jobs === null ? "their jobs" : counted(jobs, "job")}.`,
      ...(unshipped.length ? [`Not yet shipped: ${unshipped.join(", ")}`] : []),
      ...(rows.length ? ["These are left to erase in the remotes:"] : []),
      [["Connection", "Record", "Known as", "Link"], ...rows],
      ...(places.length ? ["Check these by hand:", ...places] : []),
      `To see this again or export it: npx queue-hub erasures ${id} [--csv <file>]`,
    ],
  }
}

export async function erase({ yes }: { yes?: boolean }, typed: string): Promise<Report> {
  const email = validate(erasureEmail, typed, "email")
  await confirm(yes, `Erase ${email} from Queue Hub? It cannot be undone.`)
  return withStore(async (container, booted) =>
    describe(await withProgress(() => "Erasing…", booted.eraseByEmail(container, email, actor()))),
  )
}

export function erasures(
  { limit, csv }: { limit: number; csv?: string },
  id?: string,
): Promise<Report> {
  if (csv && !id) throw invalid("--csv needs the id of an erasure")
  return peek(async ({ knex }) => {
    if (id) {
      const erasure = await findErasure(sqlOn(knex), id.trim())
      if (csv) await saveFile(csv, erasureCsv(erasure))
      return describe(erasure)
    }
    const page = await listErasures(sqlOn(knex), { limit })
    const rows = page.erasures.map((one) => [
      one.id,
      one.created_at,
      one.cause === "request" ? "By email" : "Customer deleted",
      one.order_ids.length,
      one.remote_records.length,
    ])
    const head = ["Id", "When", "Cause", "Orders", "Remote records"]
    return { data: page, text: page.count ? [[head, ...rows]] : ["There are no erasures."] }
  })
}
