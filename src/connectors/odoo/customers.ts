import { isDeepStrictEqual } from "node:util"
import { JobError } from "../../modules/queue/job-error"
import type { Remote, RemoteRecord } from "../contract"
import type { CustomerDocument } from "../documents"
import { joined } from "../text"
import { addressValues } from "./addresses"
import { fields, WITH_ARCHIVED, type Domain, type OdooApi, type Values } from "./api"
import { typedDomain } from "./queries"

interface Contact {
  id: number
  name: string | false
  display_name: string
  active: boolean
  parent_id: number | false
  sale_order_count: number
}

const CONTACT_FIELDS = fields("name", "display_name", "active", "parent_id", "sale_order_count")
const ADDRESS_FIELDS = ["street", "street2", "city", "zip", "state_id", "country_id"]

export function customers(api: OdooApi): Remote["customers"] {
  const toRecord = (id: number): RemoteRecord => ({
    id: String(id),
    url: api.link("res.partner", id),
  })
  const named = ({ id, name, display_name }: Contact): RemoteRecord => ({
    ...toRecord(id),
    number: name || display_name,
  })

  return {
    async find(query) {
      const domain: Domain =
        "email" in query
          ? [["email_normalized", "=", query.email.trim().toLowerCase()]]
          : typedDomain(query, query.text.includes("@") ? "email" : "name")
      const all = await api.search<Contact>(
        "res.partner",
        [...domain, ["type", "=", "contact"]],
        CONTACT_FIELDS,
        // The rank counts a contact's invoices and payments.
        { ...WITH_ARCHIVED, limit: 20, order: "active desc, customer_rank desc, id" },
      )
      const found = all.filter(({ active }) => active === all[0].active)
      // A company often shares its email with its people.
      const heads = found.filter(({ parent_id }) => !found.some(({ id }) => id === parent_id))
      return heads.toSorted((a, b) => b.sale_order_count - a.sale_order_count).map(named)
    },

    // A merge hands the survivor both the external id and the orders.
    async successorOf({ customer, external_id, orders }) {
      const created = await api.findCreated(external_id)
      const id = created ?? (await usualCustomerOf(api, orders))
      if (!id || id === Number(customer.id)) return null
      return named(await api.read<Contact>("res.partner", id, CONTACT_FIELDS, "customer"))
    },

    async save({ document, remote, previous }) {
      const values = await partnerValues(api, document)
      if (!remote) {
        const partner = { ...values, id: document.external_id, customer_rank: 1 }
        const ids = await api.createOnce("res.partner", [partner])
        await api.write("res.partner", ids, document.custom_fields)
        return toRecord(ids[0])
      }
      const { id, is_company, parent_id } = await readCustomer(api, remote)
      // Staff may have merged the person into a company, or filed them under one, whose details stay.
      const companyFields = is_company || parent_id ? ["company_name", ...ADDRESS_FIELDS] : []
      if (is_company) companyFields.push("name", "email", "phone")
      // Only what changes in the store is written: a linked customer keeps what Odoo knows of them.
      const before: Values = previous ? await partnerValues(api, previous) : {}
      const changes = Object.entries(values).filter(
        ([name, value]) => !isDeepStrictEqual(value, before[name]) && !companyFields.includes(name),
      )
      await api.write("res.partner", [id], {
        ...Object.fromEntries(changes),
        ...document.custom_fields,
      })
      return toRecord(id)
    },
  }
}

/** Throws `customer_gone` if staff have merged or deleted the contact. An archived one still serves. */
export async function readCustomer(
  api: OdooApi,
  customer: RemoteRecord,
): Promise<{ id: number; is_company: boolean; parent_id: number | false }> {
  const [contact] = await api.search<{ is_company: boolean; parent_id: number | false }>(
    "res.partner",
    [["id", "=", Number(customer.id)]],
    fields("is_company", "parent_id"),
    WITH_ARCHIVED,
  )
  if (contact) return contact
  throw new JobError("validation", "The customer's contact was merged or deleted in Odoo", {
    code: "customer_gone",
    cause: "the customer's contact was merged or deleted in Odoo",
    remedy: "Link the customer to the contact that took its place, then retry.",
  })
}

async function usualCustomerOf(api: OdooApi, orders: RemoteRecord[]): Promise<number | undefined> {
  const held = await api.search<{ partner_id: number }>(
    "sale.order",
    [["id", "in", orders.map(({ id }) => Number(id))]],
    fields("partner_id"),
    { order: "id desc" },
  )
  const byCustomer = [...Map.groupBy(held, ({ partner_id }) => partner_id)]
  return byCustomer.toSorted(([, a], [, b]) => b.length - a.length).at(0)?.[0]
}

async function partnerValues(api: OdooApi, customer: CustomerDocument): Promise<Values> {
  const { first_name, last_name, company_name, email, phone, addresses } = customer
  const address =
    addresses.find(({ is_default_billing }) => is_default_billing) ??
    addresses.find(({ is_default_shipping }) => is_default_shipping)
  return {
    name: joined(" ", first_name, last_name) || company_name || email || customer.id,
    company_name,
    email,
    phone,
    ...(address && (await addressValues(api, address))),
  }
}
