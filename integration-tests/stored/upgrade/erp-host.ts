// Loaded by the store, since memory ERPs live in its process. The test reads them with a GET on
// ERP_PORT, and replaces them with a PUT.
import { createServer } from "node:http"
import { text } from "node:stream/consumers"
import { erps } from "../../sync/support/memory-erp"
import { parseErps } from "./erp-data"

createServer(async (request, response) => {
  if (request.method === "PUT") {
    for (const [name, erp] of Object.entries(parseErps(await text(request)))) erps.set(name, erp)
  }
  response.setHeader("connection", "close").end(JSON.stringify(Object.fromEntries(erps)))
})
  .listen(Number(process.env.ERP_PORT), "127.0.0.1")
  .unref()
