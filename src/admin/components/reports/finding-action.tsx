import type { ReactNode } from "react"
import type { Finding } from "../../../types/reports"
import type { AdminConnection } from "../../../types/sync"
import { useAction } from "../../hooks/use-action"
import { useText } from "../../hooks/use-text"
import { api } from "../../lib/api"
import { links } from "../../lib/links"
import { ActionButton } from "../common/action-button"
import { ButtonLink } from "../common/links"
import { LinkButton } from "../records/link-button"
import { SyncButton } from "../records/sync-button"

interface Props {
  finding: Finding
  connection: AdminConnection
}

export function FindingAction({ finding, connection: { id, name } }: Props): ReactNode {
  const t = useText()
  const { action, entity, record_id, order_id, date, remote } = finding
  const send = useAction(async () => {
    await api.post(`/records/${record_id}/${action === "resend" ? "resend" : "retry"}`)
    return t("widget.queued")
  })
  const sendButton = (label: string): ReactNode => (
    <ActionButton isLoading={send.isPending} onClick={() => send.mutate()}>
      {label}
    </ActionButton>
  )
  switch (action) {
    case "sync":
      // Syncing its order would leave out a payment or refund that was set to done.
      if (entity !== "order" && record_id) return sendButton(t("widget.syncNow"))
      return <SyncButton entity="order" local_id={order_id} connection_id={id} />
    case "link":
      return <LinkButton recordId={record_id!} connectionName={name} />
    case "resend":
      return sendButton(t("reconciliation.resend"))
    case "backfill":
      return (
        <ButtonLink to={links.report(id, "backfill", { from: date, to: date })}>
          {t("backfill.title")}
        </ButtonLink>
      )
    case "correct":
      return remote?.url ? (
        <ButtonLink to={remote.url} target="_blank" rel="noreferrer">
          {t("reconciliation.correct", { name })}
        </ButtonLink>
      ) : (
        t("reconciliation.correct", { name })
      )
    default:
      return null
  }
}
