import type { Bookkeeper, OrderBooks, RemoteRecord } from "../contract"
import type { BillDocument, Line } from "../documents"
import { refusal } from "../refusal"
import { fields, type OdooApi, type Values } from "./api"
import { readBack, sameTotals, TOTALS_FIELDS, type Totals } from "./currency"
import { isMappedAs, productOf } from "./order-lines"
import {
  beforeDeduction,
  carryForward,
  deductionsFor,
  type MoveLine,
  MOVE_LINE_FIELDS,
} from "./prepayments"
import { priceLine } from "./pricing"
import { typedDomain } from "./queries"
import { pairLines, readOrder, type SalesOrder, type SalesOrderLine } from "./sales-order"

type MoveType = "out_invoice" | "out_refund"

interface Move extends Totals {
  id: number
  display_name: string
  name: string | false
  state: "draft" | "posted" | "cancel"
  date: string
  invoice_line_ids: (MoveLine & { product_id: number | false; tax_ids: number[] })[]
}

const MOVE_FIELDS = {
  ...TOTALS_FIELDS,
  ...fields("name", "display_name", "state", "date", {
    invoice_line_ids: { ...MOVE_LINE_FIELDS, ...fields("product_id", "tax_ids") },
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
    async find(query) {
      const domain = typedDomain(query).concat([["move_type", "=", type]])
      return (await api.search<Move>("account.move", domain, MOVE_FIELDS)).map((move) => ({
        ...toRecord(beforeDeduction(move)),
        ...(move.state !== "posted" && { inactive: true }),
      }))
    },

    async save({ document, remote, books }) {
      const order = await readOrder(api, books.order.id)
      const pairs = await pairLines(api, order, books.order, document.lines)
      const lines = await Promise.all(
        document.lines.map((line) => billLine(api, type, line, order, pairs.get(line.id ?? ""))),
      )
      let move = await read(
        remote?.id ?? (await create(api, type, document, { order, lines, books })),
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
        await api.write("account.move", [move.id], { invoice_line_ids })
        move = await read(move.id)
      }
      if (move.state === "draft" && sameTotals(move, document)) {
        await api.write("account.move", [move.id], document.custom_fields)
        await api.call("account.move", "action_post", { ids: [move.id] })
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

function hasLines({ invoice_line_ids: held }: Move, wanted: Values[]): boolean {
  return wanted.every((line) => held.some((one) => isMappedAs(one, line)))
}

async function create(
  api: OdooApi,
  type: MoveType,
  document: BillDocument,
  { order, lines, books }: { order: SalesOrder; lines: Values[]; books: OrderBooks },
): Promise<number> {
  const [id] = await api.createOnce("account.move", [
    {
      id: document.external_id,
      move_type: type,
      partner_id: order.partner_invoice_id,
      partner_shipping_id: order.partner_shipping_id,
      currency_id: order.currency_id.id,
      invoice_date: document.date,
      invoice_origin: order.name,
      ref: document.order_reference,
      // The customer's terms could hold an early payment discount, which changes the tax.
      invoice_payment_term_id: null,
      reversed_entry_id: type === "out_refund" ? (books.invoices.at(-1)?.id ?? null) : null,
      invoice_line_ids: lines,
    },
  ])
  return id
}

async function billLine(
  api: OdooApi,
  type: MoveType,
  line: Line,
  order: SalesOrder,
  held: SalesOrderLine | undefined,
): Promise<Values> {
  const product = held?.product_id || undefined
  // A credit tied to a line that is billed as ordered would put it among the orders to invoice.
  const isTied = type === "out_invoice" || product?.invoice_policy === "delivery"
  const pricing = await priceLine(api, line, order.currency_id.id)
  return {
    name: line.title,
    product_id: product?.id ?? (await productOf(api, line)),
    quantity: line.quantity,
    ...pricing,
    // For the holdings, which must know the order's line even where Odoo is not told of it.
    extra_tax_data: { ...pricing.extra_tax_data, order_line_id: held?.id },
    sale_line_ids: held && isTied ? [held.id] : [],
  }
}
