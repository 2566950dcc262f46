import { JobError } from "../../modules/queue/job-error"
import type { Bookkeeper, OrderBooks, RemoteRecord } from "../contract"
import type { CashDocument } from "../documents"
import { refusal } from "../refusal"
import { joined } from "../text"
import { fields, type Domain, type OdooApi } from "./api"
import { CURRENCY_FIELDS, type Currency } from "./currency"
import { typedDomain } from "./queries"

type Direction = "inbound" | "outbound"

interface Payment {
  id: number
  name: string | false
  state: string
  amount: number
  journal_id: number
  currency_id: Currency
}

const PAYMENT_FIELDS = fields("name", "state", "amount", "journal_id", {
  currency_id: CURRENCY_FIELDS,
})

/** Money in or out. Odoo's wizard is not used: run twice, it pays twice. */
export function payments(api: OdooApi, direction: Direction): Bookkeeper<CashDocument> {
  const read = (id: number | string): Promise<Payment> =>
    api.read<Payment>("account.payment", id, PAYMENT_FIELDS, "payment")
  const toRecord = ({ id, name, amount, currency_id }: Payment): RemoteRecord => ({
    id: String(id),
    number: name || undefined,
    url: api.link("account.payment", id),
    total: amount.toFixed(currency_id.decimal_places),
    currency_code: currency_id.name.toLowerCase(),
  })

  return {
    async find(query) {
      const domain = typedDomain(query).concat([["payment_type", "=", direction]])
      return (await api.search<Payment>("account.payment", domain, PAYMENT_FIELDS)).map(toRecord)
    },

    async save({ document, remote, books }) {
      let payment = await read(remote?.id ?? (await create(api, direction, document, books)))
      if (payment.state === "draft") {
        // The mapping may have been corrected since Odoo refused to post it.
        const journal_id = Number(await api.context.mapped("payment_method", document.method))
        await api.write("account.payment", [payment.id], {
          ...(journal_id !== payment.journal_id && { journal_id }),
          ...document.custom_fields,
        })
        await api.call("account.payment", "action_post", { ids: [payment.id] })
        payment = await read(payment.id)
      }
      if (!["in_process", "paid"].includes(payment.state)) {
        const remedy = "Confirm it in Odoo and retry, or set this to done."
        throw refusal(
          `Order ${document.order_reference}`,
          "the payment is not posted in Odoo",
          remedy,
        )
      }
      return toRecord(payment)
    },
  }
}

async function create(
  api: OdooApi,
  direction: Direction,
  document: CashDocument,
  books: OrderBooks,
): Promise<number> {
  const journal_id = await api.context.mapped("payment_method", document.method)
  const order = await api.read<{
    name: string
    currency_id: number
    partner_invoice_id: { commercial_partner_id: number }
  }>(
    "sale.order",
    books.order.id,
    fields("name", "currency_id", { partner_invoice_id: fields("commercial_partner_id") }),
    "sales order",
  )
  const [id] = await api.createOnce("account.payment", [
    {
      id: document.external_id,
      payment_type: direction,
      partner_type: "customer",
      partner_id: order.partner_invoice_id.commercial_partner_id,
      amount: document.amount,
      currency_id: order.currency_id,
      journal_id,
      date: document.date,
      memo: joined(" - ", order.name, document.order_reference, document.note),
    },
  ])
  return id
}

/** Matches the order's open receivables, those of invoices that Odoo's own staff made included. */
export async function settle(api: OdooApi, books: OrderBooks): Promise<void> {
  const ids = (...records: RemoteRecord[]): number[] => records.map(({ id }) => Number(id))
  const { invoice_ids } = await api.read<{ invoice_ids: number[] }>(
    "sale.order",
    books.order.id,
    fields("invoice_ids"),
    "sales order",
  )
  const domain: Domain = [
    ["account_id.account_type", "=", "asset_receivable"],
    ["parent_state", "=", "posted"],
    ["reconciled", "=", false],
    "|",
    ["move_id", "in", [...invoice_ids, ...ids(...books.invoices, ...books.credits)]],
    ["payment_id", "in", ids(...books.payments, ...books.refunds)],
  ]
  const specification = fields("account_id", "amount_residual_currency")
  const reconcileOpenLines = async (): Promise<void> => {
    type Open = { account_id: number; amount_residual_currency: number }
    const open = await api.search<Open>("account.move.line", domain, specification)
    for (const lines of Map.groupBy(open, ({ account_id }) => account_id).values()) {
      const signs = lines.map((line) => Math.sign(line.amount_residual_currency))
      if (!signs.includes(1) || !signs.includes(-1)) continue
      await api.call("account.move.line", "reconcile", { ids: lines.map(({ id }) => id) })
    }
  }

  // Odoo refuses lines that an overlapping call has just matched; a second look leaves them out.
  for (let tries = 1; ; tries++) {
    try {
      return await reconcileOpenLines()
    } catch (error) {
      if (tries === 3 || !JobError.is(error) || error.kind !== "validation") throw error
    }
  }
}
