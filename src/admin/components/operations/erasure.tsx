import { Button, Input } from "@medusajs/ui"
import { Fragment, useState, type ReactNode } from "react"
import type {
  Erasure as Result,
  ErasureResponse,
  ErasuresResponse,
} from "../../../types/operations"
import { useHubQuery } from "../../hooks/use-hub-query"
import { useText } from "../../hooks/use-text"
import { api } from "../../lib/api"
import { ActionButton } from "../common/action-button"
import { Dialog } from "../common/dialog"
import { Field } from "../common/field"
import { Loaded } from "../common/loaded"
import { PAGE_SIZE, Pagination } from "../common/pagination"
import { Section } from "../common/section"
import { Time } from "../common/time"
import { ErasureResult } from "./erasure-result"

function Summary({
  erasure,
  isOpen,
  onToggle,
}: {
  erasure: Result
  isOpen: boolean
  onToggle(): void
}): ReactNode {
  const t = useText()
  return (
    <div className="txt-compact-small flex items-center gap-x-4 px-6 py-2">
      <span className="flex-1">
        <Time at={erasure.created_at} /> · {t(`erasure.causes.${erasure.cause}`)} ·{" "}
        {t("erasure.orderCount", { count: erasure.order_ids.length })}
      </span>
      <Button size="small" variant="transparent" aria-expanded={isOpen} onClick={onToggle}>
        {t(isOpen ? "erasure.hide" : "erasure.show")}
      </Button>
    </div>
  )
}

export function Erasure(): ReactNode {
  const t = useText()
  const [asking, setAsking] = useState(false)
  const [offset, setOffset] = useState(0)
  const [opened, setOpened] = useState<Result>()
  const query = useHubQuery<ErasuresResponse>(
    "/erasures",
    { limit: PAGE_SIZE, offset },
    { refresh: false, keepPrevious: true },
  )
  const erase = async (form: FormData): Promise<string> => {
    const { erasure } = await api.post<ErasureResponse>("/erasures", { email: form.get("email") })
    setOpened(erasure)
    setOffset(0)
    const found =
      erasure.customer_ids.length +
      erasure.order_ids.length +
      erasure.remote_records.length +
      (erasure.jobs ?? 0)
    return t(found ? "erasure.done" : "erasure.unknown")
  }
  return (
    <Section
      title={t("erasure.title")}
      description={t("erasure.description")}
      actions={<ActionButton onClick={() => setAsking(true)}>{t("erasure.open")}</ActionButton>}
    >
      <Loaded query={query}>
        {(page) => (
          <>
            {page.erasures.map((erasure) => {
              const isOpen = erasure.id === opened?.id
              return (
                <Fragment key={erasure.id}>
                  <Summary
                    erasure={erasure}
                    isOpen={isOpen}
                    onToggle={() => setOpened(isOpen ? undefined : erasure)}
                  />
                  {isOpen && <ErasureResult erasure={opened} />}
                </Fragment>
              )
            })}
            <Pagination page={page} onChange={setOffset} />
          </>
        )}
      </Loaded>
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
