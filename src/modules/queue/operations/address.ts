import { Client, type ClientConfig } from "@medusajs/framework/pg"
import { isIPv6 } from "node:net"

/** With the usual directories of a Unix socket. Any other, such as Cloud SQL's, may name a server. */
const THIS_MACHINE = /^(localhost|127\.0\.0\.1|::1|\/tmp|(\/var)?\/run\/postgresql)$/

/** The `host:port` that these settings connect to, in one spelling. */
export function addressOf(settings: ClientConfig): string {
  // The driver knows the defaults and the environment's variables. It makes no connection here.
  const { host, port } = new Client(settings)
  const name = host.toLowerCase().replaceAll(/^\[|[\].]$/g, "")
  if (THIS_MACHINE.test(name)) return `localhost:${port}`
  return isIPv6(name) ? `[${name}]:${port}` : `${name}:${port}`
}
