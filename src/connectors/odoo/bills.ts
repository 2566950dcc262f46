import type { Bookkeeper, OrderBooks, RemoteRecord } from "../contract"
import type { BillDocument, TaxPlace } from "../documents"
import { refusal } from "../refusal"
import { fields, type OdooApi, type Values } from "./api"
import { billLines, type BillLines, type MoveType } from "./bill-lines"
import { readBack, sameTotals, TOTALS_FIELDS, type Totals } from "./currency"
import { isMappedAs } from "./order-lines"
import { pdfOf } from "./pdf"
import {
  beforeDeduction,
  carryForward,
  deductionsFor,
  type MoveLine,
  MOVE_LINE_FIELDS,
} from "./prepayments"
import { typedDomain } from "./queries"
import { accountInstead } from "./revenue-accounts"
import { readOrder, type SalesOrder } from "./sales-order"

interface BilledLine extends MoveLine {
  id: number
  product_id: number | false
  tax_ids: number[]
  account_id: number
}

interface Move extends Totals {
  id: number
  display_name: string
  name: string | false
  state: "draft" | "posted" | "cancel"
  date: string
  invoice_line_ids: BilledLine[]
}

const MOVE_FIELDS = {
  ...TOTALS_FIELDS,
  ...fields("name", "display_name", "state", "date", {
    invoice_line_ids: { ...MOVE_LINE_FIELDS, ...fields("product_id", "tax_ids", "account_id") },
  }),
}

/** Invoices or credit notes. Odoo's own wizards are not used: a repeat of one bills again. */
export function bills(api: OdooApi, type: MoveType): Bookkeeper<BillDocument> {
  const noun = type === "out_invoice" ? "invoice" : "credit note"
  const read = async (id: number | string): Promise<Move> =>
    beforeDeduction(await api.read<Move>("account.move", id, MOVE_FIELDS, noun))
  const toRecord = (move: Move): RemoteRecord => ({
    id: String(move.id),
    number: move.name || move.display_name,
    url: api.link("account.move", move.id),
    ...readBack(move),
  })

  return {
    pdf: (record) => pdfOf(api, record, noun),
    dropDraft: ({ id }) => api.deleteDraft("account.move", Number(id)),

    async find(query) {
      const domain = typedDomain(query).concat([["move_type", "=", type]])
      return (await api.search<Move>("account.move", domain, MOVE_FIELDS)).map((move) => ({
        ...toRecord(beforeDeduction(move)),
        ...(move.state !== "posted" && { inactive: true }),
      }))
    },

    async save({ document, remote, books }) {
      const order = await readOrder(api, books.order.id)
      const { lines, fiscal_position_id } = await billLines(api, type, document, order, books)
      let move = await read(
        remote?.id ??
          (await create(api, type, document, { order, lines, fiscal_position_id, books })),
      )
      const isPrepaid = type === "out_invoice" && order.order_line.some((one) => one.is_downpayment)
      // A draft lacks its deductions, or a mapping was corrected since Odoo refused to post it.
      if (move.state === "draft" && (isPrepaid || !hasLines(move, lines))) {
        const deductions = isPrepaid
          ? await deductionsFor(api, order, move.id, document, lines)
          : []
        const invoice_line_ids = [
          [5, 0, 0],
          ...[...lines, ...deductions].map((line) => [0, 0, line]),
        ]
        await api.write("account.move", [move.id], { fiscal_position_id, invoice_line_ids })
        move = await read(move.id)
      }
      if (move.state === "draft" && (await correctAccounts(api, move, lines, document.tax_place)))
        move = await read(move.id)
      if (move.state === "draft" && sameTotals(move, document)) {
        await api.write("account.move", [move.id], document.custom_fields)
        await api.press("account.move", "action_post", move.id)
        move = await read(move.id)
        if (move.date !== document.date) {
          api.context.log.warn(`Odoo booked ${move.name} on ${move.date}, not ${document.date}`)
        }
      }
      if (move.state !== "posted" && sameTotals(move, document)) {
        const remedy = "Post it in Odoo and retry, or set this to done."
        throw refusal(
          `Order ${document.order_reference}`,
          `the ${noun} is not posted in Odoo`,
          remedy,
        )
      }
      if (isPrepaid) await carryForward(api, order)
      return toRecord(move)
    },
  }
}

/**
 * Gives each line the account for the rate that was charged or, if it reverses an invoiced line, that
 * one's account. Returns whether any was changed.
 */
async function correctAccounts(
  api: OdooApi,
  move: Move,
  wanted: Values[],
  place: TaxPlace | undefined,
): Promise<boolean> {
  const invoice_line_ids = []
  for (const [index, line] of wanted.entries()) {
    const held = move.invoice_line_ids.at(index)
    if (!held || !isMappedAs(held, line)) continue
    const { id, tax_ids } = held
    const account_id =
      line.account_id ?? (await accountInstead(api, held.account_id, tax_ids, place))?.id
    // The taxes are given again, since a new account may otherwise bring its own.
    if (account_id && account_id !== held.account_id)
      invoice_line_ids.push([1, id, { account_id, tax_ids }])
  }
  if (invoice_line_ids.length) await api.write("account.move", [move.id], { invoice_line_ids })
  return invoice_line_ids.length > 0
}

function hasLines({ invoice_line_ids: held }: Move, wanted: Values[]): boolean {
  return wanted.every((line) => held.some((one) => isMappedAs(one, line)))
}

/** What every invoice and credit note takes from its order. */
export function headerOf(order: SalesOrder): Values {
  return {
    partner_id: order.partner_invoice_id,
    partner_shipping_id: order.partner_shipping_id,
    currency_id: order.currency_id.id,
    fiscal_position_id: order.fiscal_position_id,
    team_id: order.team_id,
    invoice_origin: order.name,
    // The customer's terms could hold an early payment discount, which changes the tax.
    invoice_payment_term_id: null,
  }
}

async function create(
  api: OdooApi,
  type: MoveType,
  document: BillDocument,
  { order, lines, fiscal_position_id, books }: BillLines & { order: SalesOrder; books: OrderBooks },
): Promise<number> {
  const [id] = await api.createOnce("account.move", [
    {
      id: document.external_id,
      move_type: type,
      ...headerOf(order),
      fiscal_position_id,
      invoice_date: document.date,
      ref: document.order_reference,
      reversed_entry_id: type === "out_refund" ? (books.invoices.at(-1)?.id ?? null) : null,
      // An empty cell would leave a line with no account, where Odoo otherwise chooses one.
      invoice_line_ids: lines.every((line) => line.account_id)
        ? lines
        : lines.map(({ account_id: _id, ...line }) => line),
    },
  ])
  return id
}
