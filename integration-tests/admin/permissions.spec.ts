import { MedusaModule } from "@medusajs/framework/modules-sdk"
import { readdirSync } from "node:fs"
import { dirname, join } from "node:path"
import config from "../../src/api/middlewares"

const API = join(__dirname, "../../src/api")
const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "HEAD"]

function adminRoutes() {
  return readdirSync(API, { recursive: true, encoding: "utf8" })
    .filter((file) => /^admin\/(.+\/)?route\.ts$/.test(file))
    .flatMap((file) => {
      const handlers = require(join(API, file))
      const path = `/${dirname(file)}`
      return METHODS.filter((method) => method in handlers).map((method) => ({ method, path }))
    })
}

/** Knows only a whole path and a trailing wildcard, so a guard under any other matcher is missed. */
function matches(matcher: string, path: string) {
  const [prefix, rest] = matcher.split("{*splat}")
  return rest === "" ? path.startsWith(prefix) : path.replaceAll(/\[(\w+)]/g, ":$1") === matcher
}

function policiesOf(method: string, path: string) {
  return (config.routes ?? [])
    .filter(({ methods }) => methods?.some((one) => one === method) ?? true)
    .filter(({ matcher }) => matches(String(matcher), path))
    .flatMap(({ middlewares = [] }) => middlewares)
    .flatMap((middleware) => Reflect.get(middleware, "policies") ?? [])
}

test("every admin route needs queue_hub:read to look, and queue_hub:update for anything else", () => {
  const routes = adminRoutes()
  expect(routes).toContainEqual({ method: "GET", path: "/admin/queue-hub/jobs" })
  for (const { method, path } of routes) {
    const operation = method === "GET" ? "read" : "update"
    expect([method, path, policiesOf(method, path)]).toEqual([
      method,
      path,
      [{ resource: "queue_hub", operation }],
    ])
  }
})

test("Medusa's own admin routes need queue_hub:read for sync_records, and for nothing else", async () => {
  const isInstalled = jest.spyOn(MedusaModule, "isInstalled").mockReturnValue(true)
  const guards = (config.routes ?? [])
    .filter(({ matcher }) => matcher === "/admin")
    .flatMap(({ middlewares = [] }) => middlewares)
  async function ask(query: object, ...permissions: string[]) {
    const rbac_context = { role_ids: ["role_1"], permissions }
    const request = { query, auth_context: { actor_id: "user_1" }, rbac_context }
    for (const guard of guards) await Reflect.apply(guard, null, [request, {}, () => {}])
  }

  for (const fields of ["*sync_records", "id,customer.sync_records.error", ["+sync_records.*"]]) {
    await expect(ask({ fields }, "order:read")).rejects.toThrow("queue_hub:read")
    await ask({ fields }, "order:read", "queue_hub:read")
  }
  await ask({ fields: "id,*items", q: "sync_records" }, "order:read")
  await ask({}, "order:read")
  isInstalled.mockRestore()
})
