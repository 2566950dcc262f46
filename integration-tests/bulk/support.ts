import { HUB } from "../../demo/admin-client"
import { openAccount } from "../netsuite/site"
import type { Stage } from "../sync/support/stage"

export const day = (offset = 0) =>
  new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10)

/** Gives each test of a `describe` a simulated NetSuite account, and ways to run reports. */
export function useBooks(stage: Stage) {
  const books = {
    netsuite: undefined,

    async connect(settings = {}) {
      const { connection } = await stage.post("/connections", {
        name: "NetSuite",
        connector: "netsuite",
        config: books.netsuite.config,
        switches: { inventory: false },
        ...settings,
      })
      return connection
    },

    held: (order) => [...books.netsuite.staff.orders(String(order.display_id))],

    /** Runs a backfill or a reconciliation to its end, and reads its report. */
    async run(name, { id }, body = {}) {
      const path = `/connections/${id}/${name}`
      const { task } = await stage.post(path, { from: day(-1), to: day(1), ...body })
      await stage.drain()
      const { [name]: report, findings } = await stage.get(path, { task_id: task.id })
      expect(report.task).toMatchObject({ state: "completed", progress: report.task.total })
      return { ...report, findings }
    },

    csv: async (path, params) => (await stage.admin.get(HUB + path, { params })).data,

    async date(order, created_at) {
      await stage.sql(`update "order" set created_at = ? where id = ?`, [created_at, order.id])
    },
  }
  beforeEach(async () => {
    books.netsuite = await openAccount()
  })
  afterEach(() => books.netsuite.close())
  return books
}

/** Each line as its order's number, its kind, its outcome and its reason. */
export const linesOf = ({ findings }) =>
  findings.map((one) => [Number(one.reference), one.entity, one.outcome, one.reason])
