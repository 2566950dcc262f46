import { useState, type FormEvent, type ReactNode } from "react"
import type { Settings } from "../../../types/queue-api"
import { useAction } from "../../hooks/use-action"
import { useCanOperate } from "../../hooks/use-can-operate"
import { useText } from "../../hooks/use-text"
import { api } from "../../lib/api"
import { withLabels } from "../../lib/field-names"
import { ActionButton } from "../common/action-button"
import { Field } from "../common/field"
import { FormError } from "../common/form-error"
import { Section } from "../common/section"
import { TestAlert } from "../operations/test-alert"
import { SettingControl } from "./setting-control"
import { readSetting, type SETTING_GROUPS } from "./setting-groups"

interface Props {
  group: (typeof SETTING_GROUPS)[number]
  values: Settings
}

function isSame(typed: unknown, saved: unknown): boolean {
  return JSON.stringify(typed) === JSON.stringify(Array.isArray(saved) ? saved.join("\n") : saved)
}

/** One group of settings, saved together. */
export function SettingsForm({ group, values }: Props): ReactNode {
  const t = useText()
  const canOperate = useCanOperate()
  const [edited, setEdited] = useState(false)
  const save = useAction(
    async (form: FormData) => {
      // What is posted is stored, and then no longer follows the plugin's options.
      const changes = group.settings.flatMap((setting) => {
        const typed = readSetting(form, setting)
        return isSame(typed, values[setting.name]) ? [] : [[setting.name, typed]]
      })
      const labels = group.settings.map(({ name }) => [name, t(`settings.fields.${name}.label`)])
      await api
        .post("/settings", Object.fromEntries(changes))
        .catch(withLabels(Object.fromEntries(labels)))
      return t("settings.saved")
    },
    { inForm: true, onDone: () => setEdited(false) },
  )
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault()
    save.mutate(new FormData(event.currentTarget))
  }

  return (
    <form onSubmit={submit} onChange={() => setEdited(true)}>
      <Section
        title={t(`settings.groups.${group.name}`)}
        actions={
          <ActionButton
            type="submit"
            variant="primary"
            disabled={!edited}
            isLoading={save.isPending}
          >
            {t("common.save")}
          </ActionButton>
        }
      >
        {save.error && (
          <div className="px-6 py-4">
            <FormError message={save.error.message} />
          </div>
        )}
        <fieldset disabled={!canOperate} className="min-w-0 divide-y">
          {group.settings.map((setting) => (
            <Field
              inline
              key={setting.name}
              className="px-6 py-3"
              label={t(`settings.fields.${setting.name}.label`)}
              hint={t(`settings.fields.${setting.name}.hint`)}
            >
              {(control) => (
                <div key={JSON.stringify(values[setting.name])} className="relative w-60 shrink-0">
                  <SettingControl {...control} setting={setting} value={values[setting.name]} />
                </div>
              )}
            </Field>
          ))}
        </fieldset>
        {group.name === "alerts" && <TestAlert edited={edited} />}
      </Section>
    </form>
  )
}
