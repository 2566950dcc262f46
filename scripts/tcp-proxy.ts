import { once } from "node:events"
import { type AddressInfo, connect, createServer, type Socket } from "node:net"

export interface TcpProxy {
  /** The database's URL, by way of the proxy. */
  url: string
  /**
   * Asked of whatever a client sends. If it says yes, that connection goes silent for good: it is
   * never closed, and nothing more passes either way.
   */
  swallows(sent: Buffer): boolean
  swallowed: number
  /** Hangs up, and leads to another database from now on, as a host's endpoint does in a failover. */
  switchTo(databaseUrl: string): void
  close(): void
}

/** Passes connections on to a database on loopback, until its `swallows` is replaced. */
export async function startTcpProxy(databaseUrl: string): Promise<TcpProxy> {
  const url = new URL(databaseUrl)
  let target = Number(url.port)
  const sockets = new Set<Socket>()
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: target, host: "127.0.0.1", noDelay: true })
    let isSilent = false
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from)
      from.on("error", () => {})
      from.on("close", () => {
        sockets.delete(from)
        if (!isSilent) to.destroy()
      })
      from.on("data", (data: Buffer) => {
        if (!isSilent && from === client && proxy.swallows(data)) {
          isSilent = true
          proxy.swallowed++
        }
        if (!isSilent) to.write(data)
      })
    }
  })
  await once(server.listen(0, "127.0.0.1"), "listening")

  url.port = String((server.address() as AddressInfo).port)
  const hangUp = (): void => sockets.forEach((socket) => socket.destroy())

  const proxy: TcpProxy = {
    url: url.href,
    swallows: () => false,
    swallowed: 0,
    switchTo(otherUrl) {
      target = Number(new URL(otherUrl).port)
      hangUp()
    },
    close() {
      server.close()
      hangUp()
    },
  }
  return proxy
}
