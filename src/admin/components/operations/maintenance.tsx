import type { ReactNode } from "react"
import type { MaintenanceResponse, MaintenanceRoutine } from "../../../types/operations"
import { useAction } from "../../hooks/use-action"
import { useFormat } from "../../hooks/use-format"
import { useHubQuery } from "../../hooks/use-hub-query"
import { useText } from "../../hooks/use-text"
import { api } from "../../lib/api"
import { ActionButton } from "../common/action-button"
import { Facts } from "../common/facts"
import { Loaded } from "../common/loaded"
import { Section } from "../common/section"

export function Maintenance(): ReactNode {
  const t = useText()
  const format = useFormat()
  const query = useHubQuery<MaintenanceResponse>("/maintenance")
  const run = useAction(async () => {
    const { tasks } = await api.post<MaintenanceResponse>("/maintenance")
    const error = tasks.find((task) => task.enabled && task.last?.error)?.last?.error
    return error ? { tone: "error" as const, text: error } : t("maintenance.ran")
  })
  const result = ({ name, enabled, running, last, next_at }: MaintenanceRoutine): string => {
    if (running) return t("maintenance.running")
    if (!enabled) return t("settings.off")
    if (!last) {
      return next_at
        ? t("maintenance.first", { time: format.time(next_at) })
        : t(name === "leases" ? "maintenance.none" : "maintenance.notYet")
    }
    const values = { count: last.count, time: format.time(last.at), error: last.error }
    if (last.error) return t("maintenance.failed", values)
    return t(name === "vacuum" ? "maintenance.tables" : "maintenance.jobs", values)
  }
  return (
    <Section
      title={t("maintenance.title")}
      description={t("maintenance.description")}
      actions={
        <ActionButton isLoading={run.isPending} onClick={() => run.mutate()}>
          {t("maintenance.run")}
        </ActionButton>
      }
    >
      <Loaded query={query}>
        {({ tasks }) => (
          <Facts rows={tasks.map((task) => [t(`maintenance.tasks.${task.name}`), result(task)])} />
        )}
      </Loaded>
    </Section>
  )
}
