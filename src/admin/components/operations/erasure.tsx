import { Input } from "@medusajs/ui"
import { useState, type ReactNode } from "react"
import type { Erasure as Result, ErasureResponse } from "../../../types/operations"
import { useText } from "../../hooks/use-text"
import { api } from "../../lib/api"
import { links } from "../../lib/links"
import { ActionButton } from "../common/action-button"
import { Dialog } from "../common/dialog"
import { Facts } from "../common/facts"
import { Field } from "../common/field"
import { TextLink } from "../common/links"
import { Section } from "../common/section"

function Outcome({ result }: { result: Result }): ReactNode {
  const t = useText()
  const unshipped = result.unshipped_order_ids.length
  return (
    <>
      <Facts
        rows={[
          [t("erasure.customers"), result.customer_ids.length],
          [t("erasure.orders"), result.order_ids.length],
          [t("erasure.jobs"), result.jobs],
          [
            t("erasure.unshipped"),
            unshipped > 0 && (
              <TextLink key="link" to={links.problems()}>
                {t("erasure.toProblems", { count: unshipped })}
              </TextLink>
            ),
          ],
        ]}
      />
      <div className="txt-compact-small px-6 py-4 wrap-anywhere">
        <p className="font-medium">
          {t(result.remote_records.length ? "erasure.left" : "erasure.nothingLeft")}
        </p>
        <ul className="text-ui-fg-subtle">
          {result.remote_records.map(
            ({ connection_id, connection_name, entity, local_id, remote_id, number, url }) => {
              const name = number ?? remote_id ?? t("erasure.perhaps", { id: local_id })
              return (
                <li key={connection_id + entity + local_id}>
                  {connection_name}, {t(`items.${entity}`)}:{" "}
                  {url ? (
                    <TextLink to={url} target="_blank" rel="noreferrer">
                      {name}
                    </TextLink>
                  ) : (
                    name
                  )}
                </li>
              )
            },
          )}
        </ul>
      </div>
    </>
  )
}

export function Erasure(): ReactNode {
  const t = useText()
  const [asking, setAsking] = useState(false)
  const [result, setResult] = useState<Result>()
  const erase = async (form: FormData): Promise<string> => {
    const { erasure } = await api.post<ErasureResponse>("/erasures", { email: form.get("email") })
    setResult(erasure)
    const found = erasure.customer_ids.length + erasure.order_ids.length + erasure.jobs
    return t(found ? "erasure.done" : "erasure.unknown")
  }
  return (
    <Section
      title={t("erasure.title")}
      description={t("erasure.description")}
      actions={<ActionButton onClick={() => setAsking(true)}>{t("erasure.open")}</ActionButton>}
    >
      {result && <Outcome result={result} />}
      {asking && (
        <Dialog
          danger
          title={t("erasure.questionTitle")}
          description={t("erasure.question")}
          confirm={t("erasure.confirm")}
          run={erase}
          onClose={() => setAsking(false)}
        >
          <Field label={t("erasure.email")}>
            {(control) => <Input {...control} name="email" required autoComplete="off" />}
          </Field>
        </Dialog>
      )}
    </Section>
  )
}
