import type { MedusaContainer } from "@medusajs/framework/types"
import { captureError, queueService } from "../../modules/queue"
import { syncService } from "../../modules/sync"
import type { TestResponse } from "../../types/sync"
import { askRemote } from "./session"

/** Calls the remote. If it answers, a hold on the connection's queue is probed at once. */
export async function testConnection(
  container: MedusaContainer,
  id: string,
): Promise<TestResponse> {
  // An unknown id is the caller's mistake, and must not be reported as the remote's failure.
  await syncService(container).getConnection(id)
  try {
    await askRemote(container, id, ({ remote }) => remote.test())
  } catch (error) {
    return { ok: false, error: captureError(error).failure }
  }
  await queueService(container).probeNow(id)
  return { ok: true, error: null }
}
