import { JobError } from "../../modules/queue/job-error"
import { fields, type OdooApi } from "./api"

const NEEDS = [
  {
    model: "sale.order",
    operation: "create",
    // With Own Documents Only, the user may create orders but would not find those of staff.
    group_ext_id: "sales_team.group_sale_salesman_all_leads",
    app: "Sales",
    right: "Sales: All Documents",
  },
  {
    model: "account.payment",
    operation: "create",
    app: "Invoicing",
    right: "Accounting: Invoicing",
  },
  { model: "stock.quant", operation: "write", app: "Inventory", right: "Inventory: User" },
  { model: "res.partner", operation: "create", app: "Contacts", right: "Contact: Creation" },
  {
    model: "delivery.carrier",
    operation: "read",
    app: "Delivery Methods",
    right: "Sales: All Documents",
  },
]

/** Names everything that is missing at once, so that the merchant need not find it order by order. */
export async function testConnection(api: OdooApi): Promise<void> {
  const { uid } = await api
    .call<{ uid: number }>("res.users", "context_get")
    .catch(async (error) => {
      // An older Odoo has no such route, and answers with a page of HTML.
      if (JobError.is(error) && error.kind !== "authentication") await refuseOldVersion(api)
      throw error
    })

  const missing = new Set<string>()
  for (const { model, operation, group_ext_id, app, right } of NEEDS) {
    try {
      const isAllowed =
        (await api.call<boolean>(model, "has_access", { operation })) &&
        (!group_ext_id ||
          (await api.call<boolean>("res.users", "has_group", { ids: [uid], group_ext_id })))
      if (!isAllowed) missing.add(`the access right "${right}"`)
    } catch (error) {
      if (!JobError.is(error) || error.kind !== "not_found") throw error
      missing.add(`"${app}" installed`)
    }
  }
  if (missing.size) {
    throw new JobError("authentication", `Odoo needs ${[...missing].join(", ")}`, {
      remedy: "Install apps under Apps, and give the key's user its rights under Settings, Users.",
    })
  }

  if (api.context.config.company) return
  const user = await api.read<{ company_ids: number[] }>(
    "res.users",
    uid,
    fields("company_ids"),
    "user",
  )
  if (user.company_ids.length > 1) {
    throw new JobError("authentication", "The key's user belongs to several companies", {
      remedy: "Choose the company in the connection's settings.",
    })
  }
}

async function refuseOldVersion({ context }: OdooApi): Promise<void> {
  const { json } = await context.http.send({
    url: `${context.config.url}/web/webclient/version_info`,
    body: { jsonrpc: "2.0", method: "call", params: {} },
  })
  const version = (json as { result?: { server_version?: string } })?.result?.server_version
  if (!version || Number(version.match(/\d+/)) >= 19) return
  throw new JobError("validation", `Odoo ${version} is not supported`, {
    remedy: "Upgrade to Odoo 19 or later, which has the JSON-2 API.",
  })
}
