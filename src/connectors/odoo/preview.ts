import type { Booking } from "../contract"
import type { OrderDocument } from "../documents"
import { fields, type OdooApi, WITH_ARCHIVED } from "./api"
import { ownCompany } from "./company"
import { orderCurrency } from "./currency"
import { newLines } from "./order-lines"
import type { Named } from "./queries"
import { type Account, ACCOUNT_FIELDS, accountInstead } from "./revenue-accounts"

interface InvoiceForm {
  fiscal_position_id: Named | false
  invoice_line_ids: [number, string, { product_id: Named; account_id: Account | false }][]
}

const NAME = fields("display_name")
const FORM_FIELDS = fields("move_type", "company_id", "journal_id", {
  fiscal_position_id: NAME,
  invoice_line_ids: fields("display_type", {
    product_id: NAME,
    account_id: ACCOUNT_FIELDS,
  }),
})

/** The accounts start from those that Odoo's form for a new invoice fills in. Nothing is saved. */
export async function previewOrder(api: OdooApi, document: OrderDocument): Promise<Booking> {
  const { currency_id } = await orderCurrency(api, document.currency_code)
  const { values, fiscal_position_id } = await newLines(api, document.lines, {
    place: document.tax_place,
    currency_id,
  })
  const { value: form } = await api.call<{ value: InvoiceForm }>("account.move", "onchange", {
    values: {
      move_type: "out_invoice",
      company_id: (await ownCompany(api)).id,
      fiscal_position_id,
      invoice_line_ids: [...values].map(([id, { product_id }]) => [
        0,
        id,
        { product_id, display_type: "product" },
      ]),
    },
    field_names: [],
    fields_spec: FORM_FIELDS,
    context: { default_move_type: "out_invoice" },
  })
  const taxIdsOf = (id: string): number[] => (values.get(id)?.tax_ids as number[] | undefined) ?? []
  const tax_ids = document.lines.flatMap(({ id }) => taxIdsOf(id))
  const taxes = await api.search<Named>("account.tax", [["id", "in", tax_ids]], NAME, WITH_ARCHIVED)
  const filled = new Map(form.invoice_line_ids.map(([, id, line]) => [id, line]))
  return {
    facts: form.fiscal_position_id
      ? [{ label: "Fiscal position", value: form.fiscal_position_id.display_name }]
      : [],
    lines: await Promise.all(
      document.lines.map(async (line) => {
        const { product_id, account_id: picked } = filled.get(line.id) ?? {}
        const account =
          picked &&
          ((await accountInstead(api, picked.id, taxIdsOf(line.id), document.tax_place)) ?? picked)
        const booked = {
          product: product_id?.display_name ?? null,
          taxes: taxes
            .filter(({ id }) => taxIdsOf(line.id).includes(id))
            .map((tax) => tax.display_name),
          account: account ? `${account.code} ${account.name}` : null,
        }
        return { ...line, booked }
      }),
    ),
  }
}
