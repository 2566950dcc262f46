import { Alert } from "@medusajs/ui"
import type { ReactNode } from "react"
import { sentence } from "../../../modules/queue/sentence"
import type { GoLiveResponse, LiveResponse } from "../../../types/operations"
import type { Outcome } from "../../hooks/use-action"
import { useHubQuery } from "../../hooks/use-hub-query"
import { useText } from "../../hooks/use-text"
import { api } from "../../lib/api"
import { Dialog } from "../common/dialog"
import { OpeningButton } from "../common/opening-button"
import { RestoreBanner } from "./restore-banner"

/** Heads every page while the store may be a copy, and then gives way to the search for lost records. */
export function SilentBanner(): ReactNode {
  const t = useText()
  const live = useHubQuery<LiveResponse>("/live", undefined, { refresh: 15_000 }).data
  if (!live?.silence) return <RestoreBanner checks={live?.checks ?? []} />
  const { silence } = live
  const declare = async (): Promise<Outcome> => {
    const { warnings } = await api.post<GoLiveResponse>("/live", { confirm: true })
    const text = t("silent.declared")
    if (!warnings.length) return text
    return { tone: "warning", text, detail: warnings.map(sentence).join(" "), lasting: true }
  }
  return (
    <Alert role="alert" variant="warning" className="bg-ui-bg-base [overflow-wrap:anywhere]">
      <p className="txt-compact-medium-plus">{t("silent.title")}</p>
      <p className="text-ui-fg-subtle">
        {"live" in silence
          ? t(`silent.${silence.cause}`, { live: silence.live, here: silence.here })
          : t(`silent.${silence.cause}`)}
      </p>
      {silence.cause !== "environment" && (
        <OpeningButton className="mt-3" label={t("silent.declare")}>
          {(close) => (
            <Dialog
              danger
              title={t("silent.questionTitle")}
              description={t("silent.question")}
              confirm={t("silent.confirm")}
              run={declare}
              onClose={close}
            />
          )}
        </OpeningButton>
      )}
    </Alert>
  )
}
