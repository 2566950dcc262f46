import { StatusBadge } from "@medusajs/ui"
import type { ReactNode } from "react"
import type { AdminConnection, AdminRecord } from "../../../types/sync"
import { useFormat } from "../../hooks/use-format"
import { useItemName } from "../../hooks/use-item-name"
import { useText } from "../../hooks/use-text"
import { links } from "../../lib/links"
import { TextLink } from "../common/links"
import { LinkButton } from "./link-button"

const COLORS = { synced: "green", pending: "orange", failed: "red", skipped: "grey" } as const

function RemoteNumber({
  record: { remote_number, remote_url },
}: {
  record: AdminRecord
}): ReactNode {
  const t = useText()
  if (!remote_url) return remote_number
  return (
    <TextLink to={remote_url} target="_blank" rel="noreferrer">
      {remote_number ?? t("widget.open")}
    </TextLink>
  )
}

interface Props {
  record: AdminRecord
  connection: AdminConnection
}

export function RecordRow({ record, connection }: Props): ReactNode {
  const t = useText()
  const format = useFormat()
  const itemName = useItemName()
  const { state, amount, currency_code, synced_at, error, job_id } = record
  const details = [
    amount && currency_code && format.money(amount, currency_code),
    synced_at && t("widget.syncedAt", { time: format.time(synced_at) }),
    state === "skipped" && record.skip_reason,
  ]
  const troubled = state === "failed" || (state === "pending" && error)
  const unconfirmed = record.entity === "customer" && state === "skipped" && !!record.remote_id
  return (
    <li className="flex flex-col gap-y-0.5 wrap-anywhere">
      <div className="flex items-center justify-between gap-x-2">
        <span>
          {itemName(record.entity)} <RemoteNumber record={record} />
        </span>
        <StatusBadge color={COLORS[state]} className="shrink-0">
          {t(`recordStates.${state}`)}
        </StatusBadge>
      </div>
      <p className="text-ui-fg-subtle">{details.filter(Boolean).join(" · ")}</p>
      {troubled && error && <p className="line-clamp-4 text-ui-tag-red-text">{error.message}</p>}
      {unconfirmed && connection.linkable.includes("customer") && (
        <div>
          <LinkButton recordId={record.id} connectionName={connection.name} />
        </div>
      )}
      {troubled && (
        <div className="flex flex-wrap items-center gap-x-3">
          {state === "failed" && (
            <TextLink to={links.problems({ queue: connection.queue })}>
              {t("job.toProblems")}
            </TextLink>
          )}
          {job_id && <TextLink to={links.job(job_id)}>{t("common.viewJob")}</TextLink>}
          {state === "failed" &&
            !record.remote_id &&
            connection.linkable.includes(record.entity) && (
              <LinkButton recordId={record.id} connectionName={connection.name} />
            )}
        </div>
      )}
    </li>
  )
}
