import { useQueryClient } from "@tanstack/react-query"
import { useEffect } from "react"
import type { AdminRecord } from "../../../types/sync"

/**
 * Has Medusa's page load its order again whenever something from a remote was worked into it, such
 * as an edit or a payment. The page would otherwise go on showing the old lines and the old amount due.
 */
export function useOrderRefresh(records: AdminRecord[] = []): void {
  const client = useQueryClient()
  const pulled = records.filter(({ origin, order_id }) => origin === "remote" && order_id)
  const orderId = pulled.at(0)?.order_id
  const version = pulled.map(({ updated_at }) => updated_at).join()
  useEffect(() => {
    if (!orderId) return
    void client.invalidateQueries({
      // Medusa nests the order's key within those of its preview and its changes.
      predicate: ({ queryKey }) =>
        ["orders", orderId].every((part) => queryKey.flat().includes(part)),
    })
  }, [client, orderId, version])
}
