import type { MedusaContainer } from "@medusajs/framework/types"
import { queueService } from "../../modules/queue"
import { Scrubber } from "../../modules/queue/operations/scrubber"
import { anonymous } from "../../medusa/read/erased"
import { readOrders } from "../../medusa/read/orders"
import {
  findDeletedCustomers,
  findPerson,
  type Person,
  readOwnEmails,
  readTerms,
} from "../../medusa/read/people"
import { type SyncModuleService, syncService } from "../../modules/sync"
import type { LedgerRecord } from "../../modules/sync/ledger"
import type { Erasure } from "../../types/operations"
import { openStartedSessions } from "../connections/session"
import { rememberErasedEmails } from "../imports/erased-emails"
import { forgetHeldOrders } from "../imports/erasure"
import { forgetContacts } from "../imports/imported"
import { detectOrders } from "../orders/detect"
import { awaitsShipping } from "../orders/progress"
import { relationOf } from "../records/jobs"
import { recordJobTypes } from "../records/registry"
import { listPlaces } from "./places"
import { listRemoteRecords } from "./remote-records"
import { keepResult, type NewErasure } from "./results"

/** An attempt that was running at the erasure writes its log when it ends. By this time it has ended. */
const LAST_PASS_AFTER = "6 min"
const BATCH_SIZE = 200

function recordsOf({ ledger }: SyncModuleService, ids: string[]): Promise<LedgerRecord[]> {
  return ledger
    .records()
    .whereRaw("local_id = any(:ids) or order_id = any(:ids) or id = any(:ids)", { ids })
    .orderBy("id")
}

/** From here on nothing of theirs is sent: readings are masked, and frozen documents blanked. */
async function forget(sync: SyncModuleService, person: Person, actor: string): Promise<string[]> {
  const ids = [...person.customer_ids, ...person.order_ids]
  await sync.db.query(
    `insert into queue_hub_erasure (id, actor) select unnest(?::text[]), ?
    on conflict (id) do update set actor = excluded.actor, created_at = now(), passes = 0, passed_at = null`,
    [ids, actor],
  )
  await blankDocuments(sync, ids)
  return ids
}

async function blankDocuments(sync: SyncModuleService, ids: string[]): Promise<void> {
  await forgetContacts(sync.db, ids)
  for (const { id } of await recordsOf(sync, ids)) {
    await sync.ledger.counterpart.redact(id, ({ entity, sent, intent, bills, remote }) =>
      entity === "customer"
        ? // Some remotes number a customer by name.
          {
            sent: null,
            intent: null,
            notes: {},
            remote: remote && { ...remote, number: undefined },
          }
        : anonymous({ sent, intent, bills }),
    )
  }
}

/** Takes them out of errors, and out of every job that concerns them or mentions `emails`. */
async function scrub(container: MedusaContainer, ids: string[], emails: string[]): Promise<number> {
  const sync = syncService(container)
  const [records, terms] = await Promise.all([recordsOf(sync, ids), readTerms(sync.db, ids)])
  const scrubber = new Scrubber({ emails, terms })
  // The failure of someone else's record can quote them too.
  const others = await sync.ledger.records().whereRaw(
    `(state in ('pending', 'failed') or skip_reason is not null) and exists (
        select from unnest(?::text[]) s where strpos(lower(concat(error, skip_reason)), s) > 0)`,
    [scrubber.spellings],
  )
  const quoting = others.filter(({ error, skip_reason }) => scrubber.mentions([error, skip_reason]))
  for (const { id } of [...records, ...quoting].filter((one) => one.error || one.skip_reason)) {
    await sync.ledger.counterpart.redact(id, ({ error, skip_reason }) => ({
      error: error && scrubber.failure(error),
      skip_reason: skip_reason && scrubber.text(skip_reason),
    }))
  }
  const relation_ids = [...ids, ...records.map(relationOf)]
  const jobs = await queueService(container).operations.erase({
    relation_ids,
    emails,
    terms,
    impersonal_types: recordJobTypes(),
  })
  await sync.db.query(
    "update queue_hub_erasure set passes = passes + 1, passed_at = queue_hub_now() where id = any(?)",
    [ids],
  )
  return jobs
}

/** Makes a problem of each order that awaits shipping. */
async function reportUnshipped(container: MedusaContainer, ids: string[]): Promise<void> {
  for (const session of await openStartedSessions(container)) await detectOrders(session, ids)
}

/** What the erasure leaves for a person to do. `held` are the records of orders that were never imported. */
async function whatIsLeft(
  sync: SyncModuleService,
  person: Person,
  held: string[] = [],
): Promise<Omit<NewErasure, "cause" | "jobs">> {
  const records = await recordsOf(sync, [...person.customer_ids, ...person.order_ids, ...held])
  const orders = await readOrders(sync.db, person.order_ids)
  const places = await listPlaces(sync)
  const unshipped = orders.filter((order) => !order.is_draft && awaitsShipping(order))
  return {
    ...person,
    unshipped_order_ids: unshipped.map(({ id }) => id),
    remote_records: await listRemoteRecords(sync.db, { records, orders, places }),
    places_to_check: places,
  }
}

/** Only a digest of the email is kept. */
export async function eraseByEmail(
  container: MedusaContainer,
  email: string,
  actor: string,
): Promise<Erasure> {
  const sync = syncService(container)
  const person = await findPerson(sync.db, { email })
  await rememberErasedEmails(sync.db, [email])
  const held = await forgetHeldOrders(container, email)
  const left = await whatIsLeft(sync, person, held)
  const jobs = await scrub(container, [...(await forget(sync, person, actor)), ...held], [email])
  await reportUnshipped(container, person.order_ids)
  return keepResult(sync.db, { ...left, cause: "request", jobs })
}

/** The quick part. Unless there are held imports, `finishErasures` searches the jobs, once for many. */
export async function forgetCustomers(
  container: MedusaContainer,
  customer_ids: string[],
): Promise<void> {
  const sync = syncService(container)
  // The result is kept first, because the sweep takes up only deletions that are not yet forgotten.
  for (const id of customer_ids) {
    const person = await findPerson(sync.db, { customer_ids: [id] })
    if (!person.customer_ids.length) continue
    const emails = await readOwnEmails(sync.db, person.customer_ids)
    await rememberErasedEmails(sync.db, emails)
    const held: string[] = []
    for (const email of emails) held.push(...(await forgetHeldOrders(container, email)))
    const left = await whatIsLeft(sync, person, held)
    await keepResult(sync.db, { ...left, cause: "customer_deleted", jobs: null })
    // `finishErasures` goes by the store's ids, which do not lead to orders that were never imported.
    if (held.length)
      await scrub(container, [...person.customer_ids, ...person.order_ids, ...held], emails)
    await forget(sync, person, "the customer's deletion")
  }
}

/** Part of the sweep: deletions that no event announced, and erasures with a pass to go. */
export async function finishErasures(container: MedusaContainer): Promise<void> {
  const sync = syncService(container)
  const idsOf = async (query: string): Promise<string[]> =>
    (await sync.db.query<{ id: string }>(`${query} limit ${BATCH_SIZE}`)).map(({ id }) => id)

  const deleted = await findDeletedCustomers(sync.db, BATCH_SIZE)
  if (deleted.length) await forgetCustomers(container, deleted)

  for (;;) {
    const fresh = await idsOf(
      "select id from queue_hub_erasure where passes = 0 order by created_at, id",
    )
    if (!fresh.length) break
    await blankDocuments(sync, fresh)
    await reportUnshipped(container, fresh)
    await scrub(container, fresh, await readOwnEmails(sync.db, fresh))
  }
  const settled = await idsOf(`select id from queue_hub_erasure
    where passes = 1 and passed_at < queue_hub_now() - interval '${LAST_PASS_AFTER}'`)
  if (settled.length) await scrub(container, settled, [])
}
