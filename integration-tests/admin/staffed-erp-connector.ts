import { z } from "@medusajs/framework/zod"
import { registerConnector } from "../../src"

/** Runs in the store, and passes each call to the `StaffedErp` in the test's own process. */
registerConnector({
  name: "staffed-erp",
  label: "Staffed ERP",
  config: z.object({ url: z.url() }),
  connect({ config }) {
    async function call(method: string, ...args: unknown[]) {
      const body = JSON.stringify({ method, args })
      return JSON.parse(await (await fetch(config.url, { method: "POST", body })).text())
    }
    const bookkeeper = (kind: string) => ({
      save: ({ books, document }) => call("book", books.order.id, kind, document),
    })
    return {
      async test() {},
      lookups: {
        sku: {
          match: async (skus) => skus.map(({ key }) => [{ id: key, label: key }]),
          search: async () => [],
        },
      },
      orders: {
        find: (query) => call("find", query),
        save: ({ document, remote }) => call("save", document, remote?.id),
      },
      payments: bookkeeper("payments"),
      invoices: bookkeeper("invoices"),
      credits: bookkeeper("credits"),
      refunds: bookkeeper("refunds"),
      holdings: {
        async *changed() {
          yield await call("orderIds")
        },
        read: (orders) => call("read", orders),
      },
    }
  },
})
