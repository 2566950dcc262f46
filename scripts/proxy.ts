import { once } from "node:events"
import { createServer, request as forward } from "node:http"
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http"
import type { AddressInfo } from "node:net"
import { buffer } from "node:stream/consumers"

export interface ProxiedRequest {
  method: string
  url: string
  headers: IncomingHttpHeaders
}

export type Refusal = { status: number; headers?: OutgoingHttpHeaders } | "hang up"

export interface Proxy {
  url: string
  /** Asked first. The target never sees a request that is refused. */
  refuses(request: ProxiedRequest): Refusal | undefined
  /** Asked once the target has answered with `status`: whether to hang up instead of replying. */
  drops(request: ProxiedRequest, status: number): boolean
  dropped: number
  /** Asked before `drops`: whether to keep the connection open and never reply. */
  swallows(request: ProxiedRequest, status: number): boolean
  close(): void
}

/** Passes every request on, until its `refuses`, `swallows` or `drops` is replaced. */
export async function startProxy(target: string): Promise<Proxy> {
  const server = createServer((request, response) => {
    const { method = "GET", url = "/", headers } = request
    const refusal = proxy.refuses({ method, url, headers })
    if (refusal === "hang up") return response.destroy()
    if (refusal) return response.writeHead(refusal.status, refusal.headers).end()

    const upstream = forward(target + url, { method, headers, agent: false }, async (reply) => {
      const body = await buffer(reply)
      if (proxy.swallows({ method, url, headers }, reply.statusCode!)) return
      if (!proxy.drops({ method, url, headers }, reply.statusCode!)) {
        return response.writeHead(reply.statusCode!, reply.headers).end(body)
      }
      proxy.dropped++
      response.destroy()
    })
    upstream.on("error", () => response.destroy())
    request.on("error", () => upstream.destroy()).pipe(upstream)
  })
  await once(server.listen(0, "127.0.0.1"), "listening")

  const proxy: Proxy = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    refuses: () => undefined,
    drops: () => false,
    dropped: 0,
    swallows: () => false,
    close: () => server.close().closeAllConnections(),
  }
  return proxy
}
