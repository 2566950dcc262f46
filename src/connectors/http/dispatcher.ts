import { lookup } from "node:dns"
import { isIP, type LookupFunction } from "node:net"
import { Agent, buildConnector } from "undici"
import { addressRefusal } from "./address-rule"

// One per list of allowed hosts, so that jobs share open sockets but never a laxer rule's.
const dispatchers = new Map<string, Agent>()

export function dispatcherFor(allowedHosts: readonly string[]): Agent {
  const key = JSON.stringify(allowedHosts)
  const dispatcher = dispatchers.get(key) ?? createDispatcher(allowedHosts)
  dispatchers.set(key, dispatcher)
  return dispatcher
}

function createDispatcher(allowedHosts: readonly string[]): Agent {
  // The socket connects to the very addresses judged here, so a name cannot change in between.
  const judgedLookup: LookupFunction = (host, options, done) => {
    lookup(host, { ...options, all: true }, (error, addresses) => {
      if (error) return done(error, [])
      const refusal = addresses
        .map(({ address }) => addressRefusal(host, address, allowedHosts))
        .find(Boolean)
      done(refusal ?? null, addresses)
    })
  }
  const connect = buildConnector({ lookup: judgedLookup, autoSelectFamily: true })

  return new Agent({
    connect(options, done) {
      // Node looks nothing up for a literal address.
      const { hostname } = options
      const refusal = isIP(hostname) ? addressRefusal(hostname, hostname, allowedHosts) : undefined
      if (refusal) done(refusal, null)
      else connect(options, done)
    },
  })
}
