import { cpSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { medusa, ROOT } from "../../../scripts/store"

/**
 * A store that has Queue Hub and the example app as built plugins. It lies inside the repository,
 * and borrows Medusa from there.
 */
export async function buildPluginStore() {
  mkdirSync(join(ROOT, ".medusa"), { recursive: true })
  const store = mkdtempSync(join(ROOT, ".medusa/store-"))
  mkdirSync(join(store, "node_modules"))
  const plugins = { "medusa-queue-hub": ROOT, shipfast: join(ROOT, "examples/shipfast") }
  for (const [name, source] of Object.entries(plugins)) {
    const folder = join(store, "packages", name)
    for (const part of ["package.json", "tsconfig.json", "src"]) {
      cpSync(join(source, part), join(folder, part), { recursive: true })
    }
    symlinkSync(folder, join(store, "node_modules", name))
    await medusa(["plugin:build"], { STORE_DIR: folder })
  }
  mkdirSync(join(store, "src/subscribers"), { recursive: true })
  writeFileSync(
    join(store, "src/subscribers/events.js"),
    `exports.default = async ({ event }) => console.log("heard", event.name, event.data.id)
    exports.config = { event: ["queue-hub.job.dead", "queue-hub.queue.held"] }`,
  )
  // An app's store route that, unlike Medusa's own, has no list of allowed fields.
  mkdirSync(join(store, "src/api/store/any-order"), { recursive: true })
  writeFileSync(
    join(store, "src/api/store/any-order/route.js"),
    `exports.GET = async (req, res) =>
      res.json(await req.scope.resolve("query").graph({ entity: "order", ...req.queryConfig }))`,
  )
  writeFileSync(
    join(store, "src/api/middlewares.js"),
    `const { defineMiddlewares, validateAndTransformQuery } = require("@medusajs/framework/http")
    const { createSelectParams } = require("@medusajs/medusa/api/utils/validators")
    const middlewares = [validateAndTransformQuery(createSelectParams(), {})]
    exports.default = defineMiddlewares([{ matcher: "/store/any-order", methods: ["GET"], middlewares }])`,
  )
  writeFileSync(join(store, "package.json"), '{ "dependencies": { "@medusajs/medusa": "*" } }')
  writeFileSync(
    join(store, "medusa-config.js"),
    `module.exports = require("@medusajs/framework/utils").defineConfig({
      admin: { disable: true },
      plugins: [{ resolve: "medusa-queue-hub", options: { allowed_hosts: ["127.0.0.1"] } }, "shipfast"],
    })`,
  )
  return store
}
