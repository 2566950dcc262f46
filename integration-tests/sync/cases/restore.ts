import { capturePayment } from "../../../demo/checkout"
import type { Stage } from "../support/stage"

const NEW_TABLES = `update queue_hub_fact set value = value || '{"table_oid": "1"}' where name = 'home'`
const RESTART = `update queue_hub_cursor set position = '"started 1"' where name = 'restore'`

export function describeRestore(stage: Stage) {
  /** Returns what takes every table and the order numbers back to now, as a dump does or a disk's snapshot. */
  async function backUp({ physical = false } = {}) {
    await stage.heard()
    const tables = await stage.sql(
      `select table_name as name, string_agg(quote_ident(column_name), ', ') as columns
      from information_schema.columns join information_schema.tables using (table_schema, table_name)
      where table_schema = 'public' and table_type = 'BASE TABLE' and is_generated = 'NEVER' group by 1`,
    )
    const forEach = (statement) => tables.map(statement).join(";")
    await stage.sql(
      `create schema backup; ${forEach(({ name }) => `create table backup."${name}" as table "${name}"`)}`,
    )
    return async () => {
      await stage.heard()
      await stage.sql(
        `set local session_replication_role = replica;
        ${forEach(({ name }) => `delete from "${name}"`)};
        ${forEach(({ name, columns }) => `insert into "${name}" (${columns}) overriding system value select ${columns} from backup."${name}"`)};
        select setval('order_display_id_seq', max(display_id)) from "order";
        ${physical ? RESTART : NEW_TABLES}`,
      )
    }
  }

  const goLive = () => stage.post("/live", { confirm: true })
  const reportOf = ({ connection_id, task_id }) =>
    stage.get(`/connections/${connection_id}/reconciliation`, { task_id })
  const linesOf = ({ findings }) =>
    findings.map(({ entity, reference, order_id }) => [entity, +reference, order_id])

  describe("a database server that has started again", () => {
    const silence = async () => (await stage.get("/live")).silence

    it("is silent if the ERP has the store's next order, lists that once it is live, and is not silenced by it again", async () => {
      const { connection } = await stage.connectErp()
      await stage.place()
      await stage.sweep(connection)
      const restore = await backUp({ physical: true })
      const lost = await stage.place()
      await stage.drain()
      await restore()
      expect(await silence()).toBeNull()
      await stage.sweep(connection)
      expect(await silence()).toMatchObject({ cause: "restored" })
      expect((await stage.place()).display_id).toBe(lost.display_id + 1)

      const { checks } = await goLive()
      await stage.sweep(connection)
      expect(await silence()).toBeNull()
      expect(linesOf(await reportOf(checks[0]))).toEqual([["order", lost.display_id, null]])

      await stage.sql(RESTART)
      await stage.sweep(connection)
      expect(await silence()).toBeNull()
      await stage.sql("drop schema backup cascade")
      const restoreAgain = await backUp({ physical: true })
      await stage.place()
      await stage.drain()
      await restoreAgain()
      await stage.sweep(connection)
      expect(await silence()).toMatchObject({ cause: "restored" })
    })

    it("is silent though its numbers had jumped since its last order, as they do at a crash", async () => {
      const { connection } = await stage.connectErp()
      const { display_id } = await stage.place()
      await stage.sweep(connection)
      const jump = () => stage.sql("select setval('order_display_id_seq', ?)", [display_id + 32])
      const restore = await backUp({ physical: true })
      await jump()
      await stage.place()
      await stage.drain()
      await restore()
      await jump()
      await stage.sweep(connection)
      expect(await silence()).toMatchObject({ cause: "restored" })
    })

    it("stays live beside another store's orders, and asks only once", async () => {
      const { connection } = await stage.connectErp()
      await stage.place()
      await stage.sweep(connection)
      const restore = await backUp({ physical: true })
      await stage.sql("select setval('order_display_id_seq', 5000)")
      await stage.place()
      await stage.drain()
      await restore()
      await stage.place()
      await stage.sweep(connection)
      expect(await silence()).toBeNull()
      const marks = await stage.sql("select position from queue_hub_cursor where name = 'restore'")
      expect(marks).toEqual([{ position: expect.stringMatching(/^started \d{10}/) }])
    })
  })

  describe("going live after a restore", () => {
    it("lists the orders and payments that only the ERP has, and reuses no order number", async () => {
      const { erp } = await stage.connectErp()
      await stage.connectWebhook()
      const old = await stage.place()
      await stage.drain()
      await stage.age(60 * 24 * 30)
      const waiting = await stage.placePaid()
      const restore = await backUp()
      await capturePayment(stage.admin, old.id)
      const lost = await stage.placePaid()
      await stage.drain()
      await restore()
      expect(await stage.get("/live")).toEqual({ silence: { cause: "restored" }, checks: [] })

      const { silence, checks, warnings } = await goLive()
      expect([silence, warnings]).toEqual([null, []])
      expect((await stage.place()).display_id).toBe(lost.display_id + 1)
      await stage.drain()

      const [books, hook] = ["Books", "Hook"].map((name) => checks.find((one) => one.name === name))
      const report = await reportOf(books)
      expect(linesOf(report).sort()).toEqual([
        ["order", lost.display_id, null],
        ["payment", old.display_id, old.id],
        ["payment", lost.display_id, null],
      ])
      expect(report.findings.map(({ action }) => action)).toEqual([null, null, null])
      expect(report.reconciliation.agrees).toBe(false)
      expect(erp.of("payment", waiting.id)).toHaveLength(1)
      expect((await reportOf(hook)).reconciliation.agrees).toBeNull()
      expect((await stage.get("/live")).checks).toEqual(
        expect.arrayContaining([
          { ...books, state: "completed", lost: 3 },
          { ...hook, state: "cannot_ask" },
        ]),
      )
    })

    it("says which of the lost records the store left as drafts", async () => {
      const { erp } = await stage.connectErp()
      await stage.place()
      await stage.drain()
      const restore = await backUp()
      await stage.placePaid()
      await stage.drain()
      erp.records.payment[0].status = "draft"
      await restore()

      const { checks } = await goLive()
      await stage.drain()
      const { findings } = await reportOf(checks[0])
      expect(findings.map(({ entity, reason }) => [entity, reason]).sort()).toEqual([
        ["order", "only Books has it"],
        ["payment", "only Books has it, as a draft"],
      ])
    })

    it("goes on while the ERP refuses, and later names a number that was given out again", async () => {
      const { erp, connection } = await stage.connectErp()
      await stage.place()
      await stage.drain()
      const restore = await backUp()
      const [first, second] = [await stage.placePaid(), await stage.place()]
      await stage.drain()
      await restore()
      expect((await stage.place()).display_id).toBe(first.display_id)

      const { key } = erp
      erp.key = "another key"
      await goLive()
      const { silence, checks, warnings } = await goLive()
      expect([silence, checks]).toMatchObject([null, [{ connection_id: connection.id }]])
      expect(warnings).toEqual([expect.stringContaining('"Books" did not give its order numbers')])
      erp.key = key
      await stage.drain()

      const report = await reportOf(checks[0])
      expect(linesOf(report).sort()).toEqual([
        ["order", first.display_id, null],
        ["order", second.display_id, null],
        ["payment", first.display_id, null],
      ])
      const reused = report.findings.filter(({ reason }) => reason.includes("to another order"))
      expect(linesOf({ findings: reused })).toEqual([["order", first.display_id, null]])
      expect((await stage.place()).display_id).toBe(second.display_id + 1)
    })

    it("searches a connection whose secrets could not be decrypted, once they can", async () => {
      await stage.connectErp()
      await stage.connectWebhook()
      await stage.place()
      await stage.drain()
      const restore = await backUp()
      const lost = await stage.place()
      await stage.drain()
      await restore()

      await stage.sql("update queue_hub_connection set secrets = 'AAAA' || secrets")
      await goLive()
      await stage.sql("update queue_hub_connection set secrets = substr(secrets, 5)")
      await stage.drain()

      expect((await stage.get("/live")).checks).toMatchObject([
        { name: "Books", state: "completed", lost: 1 },
        { name: "Hook", state: "cannot_ask" },
      ])
      expect((await stage.place()).display_id).toBe(lost.display_id + 1)
    })
  })
}
