import type { RemoteRecord } from "../../connectors/contract"
import type { RecordChanges } from "../../modules/sync/ledger"
import { problem } from "../common/problem"
import { type Attempt } from "./attempt"

/** Takes a record that the remote already has. `send` then writes only what changes later. */
export async function adopt(
  { sync, record }: Pick<Attempt, "sync" | "record">,
  remote: RemoteRecord,
  more: RecordChanges = {},
): Promise<void> {
  await sync.ledger.advance(record, { remote, linked: true, sent: null, intent: null, ...more })
}

export function onlyMatch(
  { connection }: Pick<Attempt, "connection">,
  found: RemoteRecord[],
  noun: string,
  by: string,
): RemoteRecord | undefined {
  if (found.length < 2) return found[0]
  const names = found.slice(0, 5).map(({ id, number }) => number ?? id)
  throw problem(
    `${connection.name} has ${found.length} ${noun}s with this ${by}: ${names.join(", ")}`,
    {
      cause: `several ${noun}s have the same ${by}`,
      remedy: `Link the right one, or merge them in ${connection.name} and retry.`,
      fix: { type: "link", backfill: false },
    },
  )
}
