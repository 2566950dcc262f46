import type { ReactNode } from "react"
import { Link } from "react-router-dom"
import type { Overview } from "../../../types/queue-api"
import type { AdminConnection, AdminRecord, SyncNowBody } from "../../../types/sync"
import { useFormat } from "../../hooks/use-format"
import { useText } from "../../hooks/use-text"
import en from "../../i18n/json/en.json"
import { links } from "../../lib/links"
import { worthListing } from "../../lib/records"
import { RecordRow } from "./record-row"
import { SyncButton } from "./sync-button"

/** Records are listed in the order in which the translations name their kinds. */
const KINDS = Object.keys(en.items)

export interface Subject {
  entity: SyncNowBody["entity"]
  id: string
  /** For an order: what decides whether a connection takes it. */
  order?: { created_at: string | Date; sales_channel_id: string | null }
  /** It was imported from a shop that does not forward. */
  withheld?: boolean
}

function whyNotSent(
  { entity, order, withheld }: Subject,
  { switches, sales_channel_ids, start_date }: AdminConnection,
): "withheld" | "off" | "otherChannel" | "beforeStart" | "unchanged" {
  if (withheld) return "withheld"
  if (!switches[entity]) return "off"
  const channel = order?.sales_channel_id
  if (channel && sales_channel_ids && !sales_channel_ids.includes(channel)) return "otherChannel"
  return order && new Date(order.created_at) < new Date(start_date) ? "beforeStart" : "unchanged"
}

interface Props {
  subject: Subject
  connection: AdminConnection
  records: AdminRecord[]
  overview?: Overview
}

/** What one connection has of an item, or why it has nothing. */
export function ConnectionRecords({ subject, connection, records, overview }: Props): ReactNode {
  const t = useText()
  const format = useFormat()
  const reason = records.length ? undefined : whyNotSent(subject, connection)
  const queue = overview?.queues.find(({ id }) => id === connection.queue)
  const stopped = overview?.paused || queue?.paused ? "queue_paused" : queue?.hold && "held"
  const sorted = worthListing(records).toSorted(
    (a, b) => KINDS.indexOf(a.entity) - KINDS.indexOf(b.entity),
  )
  return (
    <div
      role="group"
      aria-label={connection.name}
      className="txt-compact-small flex flex-col gap-y-2 px-6 py-4"
    >
      <h3 className="truncate font-medium">
        <Link to={links.connection(connection.id)}>{connection.name}</Link>
      </h3>
      {stopped && records.some(({ state }) => state === "pending") && (
        <p className="text-ui-tag-orange-text">{t(`waiting.${stopped}`)}</p>
      )}
      {reason ? (
        <p className="text-ui-fg-subtle">
          {t(`widget.notSent.${reason}`, { start: format.time(connection.start_date) })}
        </p>
      ) : (
        <ul className="flex flex-col gap-y-3">
          {sorted.map((record) => (
            <RecordRow key={record.id} record={record} connection={connection} others={records} />
          ))}
        </ul>
      )}
      {reason === "beforeStart" && (
        <SyncButton backfill entity="order" local_id={subject.id} connection_id={connection.id} />
      )}
    </div>
  )
}
