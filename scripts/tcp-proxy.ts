import { once } from "node:events"
import { type AddressInfo, connect, createServer, type Socket } from "node:net"

export interface TcpProxy {
  port: number
  /**
   * Asked of whatever a client sends. If it says yes, that connection goes silent for good: it is
   * never closed, and nothing more passes either way.
   */
  swallows(sent: Buffer): boolean
  swallowed: number
  close(): void
}

/** Passes connections on to a port on loopback, until its `swallows` is replaced. */
export async function startTcpProxy(target: number): Promise<TcpProxy> {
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
        if (!isSilent || from === client) to.destroy()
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

  const proxy: TcpProxy = {
    port: (server.address() as AddressInfo).port,
    swallows: () => false,
    swallowed: 0,
    close() {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
  return proxy
}
