import { once } from "node:events"
import { type AddressInfo, connect, createServer, type Socket } from "node:net"

/** One address before a database that can be swapped for another, as a host's endpoint is. */
export async function startTcpProxy(databaseUrl: string) {
  let target = new URL(databaseUrl)
  const sockets = new Set<Socket>()
  const server = createServer((client) => {
    const upstream = connect(Number(target.port), "127.0.0.1")
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from)
      from.on("error", () => {}).on("close", () => to.destroy())
      from.pipe(to)
    }
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  const url = new URL(databaseUrl)
  url.port = String((server.address() as AddressInfo).port)
  const hangUp = () => sockets.forEach((socket) => socket.destroy())

  return {
    url: url.href,
    switchTo(otherUrl: string) {
      target = new URL(otherUrl)
      hangUp()
    },
    close() {
      server.close()
      hangUp()
    },
  }
}
