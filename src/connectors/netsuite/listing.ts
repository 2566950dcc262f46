import { byReference, type ListedEntity, type ListedRecord, type Listing } from "../listing"
import { type NetSuiteApi, ref, type Row } from "./api"
import { codeOf } from "./currency"
import { type Condition, isId, marks, statusLetter } from "./queries"
import { reference } from "./transactions"

export type Held = Row<"tranid" | "status" | "voided" | "foreigntotal" | "currency" | "named">

export const TYPES = { order: "SalesOrd", payment: "CustDep", refund: "CustRfnd" }

// An order that waits for approval is in the books all the same. The connector cancels an order by
// closing it, as people close one that is done with.
const ORDER_STATES: Record<string, ListedRecord["state"]> = { C: "canceled", H: "closed" }

const namingColumn = (entity: ListedEntity): string => (entity === "order" ? "otherrefnum" : "memo")

export const heldColumns = (entity: ListedEntity): string =>
  `id, tranid, status, voided, foreigntotal, currency, ${namingColumn(entity)} AS named`

/** Turns rows into records, and asks for each currency's code once. */
export function describer(
  api: NetSuiteApi,
  entity: ListedEntity,
): (row: Held) => Promise<Omit<ListedRecord, "order_id">> {
  const codes = new Map<string | undefined, string>()
  return async (row) => {
    const currency_code = codes.get(row.currency) ?? (await codeOf(api, ref(row.currency)))
    codes.set(row.currency, currency_code)
    const state = entity === "order" ? ORDER_STATES[statusLetter(row)] : undefined
    return {
      ...reference(api, { id: row.id, tranId: row.tranid }),
      total: String(Math.abs(Number(row.foreigntotal ?? 0))),
      currency_code,
      state: row.voided === "T" ? "canceled" : (state ?? "booked"),
    }
  }
}

export function listing(api: NetSuiteApi): Listing {
  return async ({ entity, ids, orders, since }) => {
    // `holdings` says which payments and refunds an order has.
    const names = byReference(entity === "order" ? orders : [])
    const [known, texts] = [ids.filter(isId), [...names.keys()]]
    const byId: Condition = [`id IN (${marks(known)})`, known]
    const byName: Condition = [
      `otherrefnum IN (${marks(texts)}) AND trandate >= TO_DATE(?, 'YYYY-MM-DD')`,
      [...texts, since],
    ]

    const held = new Map<string, Held>()
    for (const [condition, params] of [known.length && byId, texts.length && byName].filter(
      (one) => one !== 0,
    )) {
      const sql = `SELECT ${heldColumns(entity)} FROM transaction WHERE type = ? AND ${condition}`
      for await (const rows of api.pages(sql, [TYPES[entity], ...params], "id"))
        for (const row of rows) held.set(row.id, row)
    }

    const describe = describer(api, entity)
    const records: ListedRecord[] = []
    for (const row of held.values())
      records.push({ ...(await describe(row)), order_id: names.get(row.named ?? "") ?? null })
    return records
  }
}
