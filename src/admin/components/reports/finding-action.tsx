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

interface Props {
  finding: Finding
  connection: AdminConnection
}

export function FindingAction({ finding, connection: { id, name } }: Props): ReactNode {
  const t = useText()
  const { action, entity, record_id, order_id, date, remote } = finding
  const resend = useAction(async () => {
    await api.post(`/records/${record_id}/resend`)
    return t("widget.queued")
  })
  const sync = useAction(async () => {
    // Syncing its order leaves out a payment or refund that was set to done.
    if (entity !== "order" && record_id) await api.post(`/records/${record_id}/retry`)
    await api.post("/records/sync", { entity: "order", local_id: order_id, connection_id: id })
    return t("widget.queued")
  })
  switch (action) {
    case "sync":
      return (
        <ActionButton isLoading={sync.isPending} onClick={() => sync.mutate()}>
          {t("widget.syncNow")}
        </ActionButton>
      )
    case "link":
      return <LinkButton recordId={record_id!} connectionName={name} />
    case "resend":
      return (
        <ActionButton isLoading={resend.isPending} onClick={() => resend.mutate()}>
          {t("reconciliation.resend")}
        </ActionButton>
      )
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
