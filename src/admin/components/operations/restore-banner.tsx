import { Alert, Button } from "@medusajs/ui"
import { useState, type ReactNode } from "react"
import type { RestoreCheck } from "../../../types/operations"
import { useFormat } from "../../hooks/use-format"
import { useText } from "../../hooks/use-text"
import { links } from "../../lib/links"
import { TextLink } from "../common/links"

const DISMISSED = "queue-hub.restore-checks"

/** Leads to what the remotes have and the store has lost. A dismissed one returns with any news. */
export function RestoreBanner({ checks }: { checks: RestoreCheck[] }): ReactNode {
  const t = useText()
  const format = useFormat()
  const [dismissed, setDismissed] = useState(() => localStorage.getItem(DISMISSED))
  const news = checks.map(({ task_id, state }) => `${task_id}:${state}`).join()
  if (!checks.length || dismissed === news) return null
  const dismiss = (): void => {
    localStorage.setItem(DISMISSED, news)
    setDismissed(news)
  }
  const needsPerson = checks.some(({ lost, state }) => lost || state === "halted")
  return (
    <Alert
      role="status"
      variant={needsPerson ? "warning" : "info"}
      className="bg-ui-bg-base [overflow-wrap:anywhere]"
    >
      <p className="txt-compact-medium-plus">{t("restore.title")}</p>
      {checks.map(({ connection_id, name, task_id, since, state, lost }) => (
        <p key={task_id} className="text-ui-fg-subtle">
          {t(`restore.${state === "completed" && lost ? "lost" : state}`, {
            name,
            count: lost,
            since: format.time(since),
          })}{" "}
          {state !== "cannot_ask" && (
            <TextLink to={links.report(connection_id, "reconciliation", { task_id })}>
              {t("restore.open")}
            </TextLink>
          )}
        </p>
      ))}
      <p className="text-ui-fg-subtle">{t("restore.erasures")}</p>
      <Button size="small" variant="secondary" className="mt-3" onClick={dismiss}>
        {t("restore.dismiss")}
      </Button>
    </Alert>
  )
}
