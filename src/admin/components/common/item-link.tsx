import type { ReactNode } from "react"
import { useItemName } from "../../hooks/use-item-name"
import { useText } from "../../hooks/use-text"
import { links } from "../../lib/links"
import { TextLink } from "./links"

interface Props {
  type: string
  id: string
  reference: string | null
  /** The order to which a payment, refund or shipment belongs. Empty if the store has lost it. */
  orderId?: unknown
}

/** "Order #1042", leading to the admin's page for it if there is one. */
export function ItemLink({ type, id, reference, orderId }: Props): ReactNode {
  const t = useText()
  const kind = useItemName()(type)
  const order = type !== "order" && typeof orderId === "string" && orderId
  const page = order ? links.item("order", order) : links.item(type, id)
  const wording =
    order !== false || type === "import" ? "ofOrder" : type === "order" ? "order" : "other"
  const name = reference
    ? t(`itemNames.${wording}`, { kind, reference })
    : t("itemNames.other", { kind, reference: id })
  return page ? <TextLink to={page}>{name}</TextLink> : name
}
