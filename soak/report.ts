import { loadavg } from "node:os"
import { sum } from "./check/books"
import { KINDS } from "./check/compare"
import type { StoreOrder } from "./check/store-orders"
import { isFlat } from "./memory"
import type { Outcome, Plan } from "./soak"

const MOST_LINES = 20
/** A shorter run cannot tell a leak from warming up. */
const LEAK_SHOWS_AFTER_SECONDS = 300

/** Prints the outcome, ending with its figures as a table row. */
export function report(seed: number, plan: Plan, outcome: Outcome): void {
  const { verdicts, stuck, faults, memory } = outcome
  const [{ orders: all }] = verdicts
  const orders = all.filter(({ checked_out }) => checked_out)
  const count = (test: (order: StoreOrder) => unknown): number => orders.filter(test).length
  console.log(`
${orders.length} orders: ${count(({ payments }) => payments.length)} captured, \
${count(({ refunds }) => refunds.length)} refunded, ${count(({ sale }) => sale.canceled)} cancelled, \
${count(({ shipped }) => Object.keys(shipped).length)} shipped.
${outcome.cut_short} requests to the store failed, which left ${all.length - orders.length} unfinished checkouts.
Load average over the last five minutes: ${loadavg()[1].toFixed(1)}\n`)
  for (const label of [...faults.keys()].sort()) {
    const { made, met } = faults.get(label)!
    console.log(`${label} × ${made}${met < made ? `, of which ${made - met} met no work` : ""}`)
  }
  for (const { remote, orders: own, findings, losses } of verdicts) {
    const named = losses ? `, ${losses.named.length} lines in the restore's report` : ""
    console.log(`\n${remote.name}: ${own.length} orders${named}, ${findings.length} findings`)
    for (const { kind, reference, detail } of findings.slice(0, MOST_LINES)) {
      console.log(`  ${/^\d/.test(reference) ? "#" : ""}${reference} is ${kind}: ${detail}`)
    }
  }
  for (const line of stuck.slice(0, MOST_LINES)) console.log(`Stuck: ${line}`)

  const kinds = verdicts.flatMap(({ findings }) => findings.map(({ kind }) => kind))
  const [Lost, Doubled, Wrong] = KINDS.map((kind) => kinds.filter((one) => one === kind).length)
  const [Seed, Orders, Stuck] = [seed, orders.length, stuck.length]
  const Faults = sum([...faults.values()].map(({ made }) => made))
  const common = { Seed, Traffic: seconds(outcome.traffic_seconds), Orders, Faults }
  const found = { Lost, Doubled, Wrong, Stuck }
  const row = plan.erps
    ? {
        ...common,
        ...found,
        "Settled in": seconds(outcome.settling_seconds),
        "Heap, MB": memory?.heap.join(", "),
        "RSS, MB": memory?.rss.join(", "),
      }
    : { Sender: plan.contender.label, ...common, ...found, Repeats: outcome.repeats }
  console.log(`\n| ${Object.keys(row).join(" | ")} |\n| ${Object.values(row).join(" | ")} |`)
}

const seconds = (value: number): string => `${Math.round(value)} s`

/** Why the run failed. A plain subscriber is only measured, so it may lose what it does. */
export function failures({ contender }: Plan, outcome: Outcome): string[] {
  const { verdicts, stuck, crashes, memory, faults, blind_spots } = outcome
  const ofTheSoak = [
    ...blind_spots.map((name) => `The checker did not find the faults planted in ${name}.`),
    ...[...faults].flatMap(([label, { met }]) => (met ? [] : `"${label}" never met any work.`)),
  ]
  const isLong = outcome.traffic_seconds >= LEAK_SHOWS_AFTER_SECONDS
  const ofQueueHub = [
    verdicts.some(({ findings }) => findings.length) && "A remote differs from the store.",
    stuck.length > 0 && "Work is stuck.",
    crashes > 0 && "A process crashed.",
    isLong && memory && !isFlat(memory) && "The worker's memory grew.",
  ].filter((failure) => typeof failure === "string")
  return contender.plain_store ? ofTheSoak : [...ofTheSoak, ...ofQueueHub]
}
