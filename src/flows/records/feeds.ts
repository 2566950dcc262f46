import type { MedusaContainer } from "@medusajs/framework/types"
import { enqueueJob } from "../../modules/queue"
import type { Session } from "../connections/session"

export const POLL_JOB = "sync.poll"

/** A remote stamps a change when its transaction begins, and by its own clock. */
const OVERLAP_MS = 5 * 60_000

/** A list of the remote's that is read again and again, each time by a job. */
export interface Feed {
  name: string
  title: string
  bulk?: boolean
  /** Asked at each sweep, while its entity's switch is on. The default is yes. */
  isDue?(session: Session): boolean | Promise<boolean>
  poll(session: Session): Promise<void>
}

export async function enqueuePoll(
  container: MedusaContainer,
  connection_id: string,
  { name, title, bulk = false }: Feed,
): Promise<void> {
  await enqueueJob(container, {
    type: POLL_JOB,
    payload: { connection_id, feed: name },
    queue: connection_id,
    key: `${connection_id}:${name}`,
    title,
    bulk,
  })
}

/** Calls `read` for what has changed since the last poll, or since `first` if there was none. */
export async function pollSinceLast(
  { sync, connection }: Session,
  { name }: Feed,
  first: Date,
  read: (since: Date) => Promise<void>,
): Promise<void> {
  const began = new Date()
  const cursor = await sync.cursors.read(connection, name)
  await read(new Date(+(cursor.at ?? first) - OVERLAP_MS))
  await sync.cursors.moveIfCurrent(connection, cursor, began)
}
