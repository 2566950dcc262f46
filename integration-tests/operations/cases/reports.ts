import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { HUB } from "../../../demo/admin-client"
import { openAccount } from "../../netsuite/site"

export function describeReports(stage) {
  describe("long tasks on the command line", () => {
    let folder
    beforeAll(() => void (folder = mkdtempSync(join(tmpdir(), "queue-hub-reports-"))))
    afterAll(() => rmSync(folder, { recursive: true }))

    test("backfill sends a month past a stale hold, reconcile agrees and writes its file, and tasks lists them", async () => {
      const order = await stage.place()
      await stage.store.sql(`update "order" set created_at = '2024-02-29T12:00Z' where id = $1`, [
        order.id,
      ])
      // The key was mended since the last probe, and the next one is slow.
      await stage.store.sql(
        `update queue_hub_queue set hold = $2, held_since = queue_hub_now(),
          probe_at = queue_hub_now() + interval '1 min' where id = $1`,
        [stage.connection.id, { kind: "auth", cause: "a wrong key", message: "A wrong key" }],
      )
      stage.receiver.reply = () => {
        stage.receiver.reply = 200
        return sleep(1500, 200)
      }
      const month = ["hook", "--month", "2024-02"]
      const sent = await stage.cli("backfill", ...month, "--send", "--yes")
      expect([sent.code, sent.stdout]).toEqual([0, expect.stringContaining("to Feb 29, 2024")])
      expect(stage.sent("order.created").filter(({ id }) => id === order.id)).toHaveLength(1)

      const [report, mappings] = ["report.csv", "mappings.csv"].map((name) => join(folder, name))
      writeFileSync(mappings, "sku;remote id\nSHIRT;1")
      const [reconciled, imported] = await Promise.all([
        stage.cli("reconcile", ...month, "--csv", report),
        stage.cli("import-mappings", "hook", mappings),
      ])
      expect(reconciled.stdout).toMatch(
        /only with the ledger[^]*orders +│ USD +│ +1 [^]*They agree/,
      )
      expect(readFileSync(report, "utf8")).toContain("remote_amount")
      expect([imported.code, imported.stderr]).toEqual([2, expect.stringMatching(/nothing to map/)])
      expect(imported.stderr).toMatch(/^error: /)
      const { tasks } = (await stage.cli("tasks", "--json")).json
      expect(tasks.map(({ kind, state }) => `${kind} ${state}`)).toEqual([
        "reconcile.period completed",
        "backfill.send completed",
        "backfill.dry-run completed",
      ])
    }, 300_000)

    test("check runs a trial order only in a sandbox, and only once it is confirmed", async () => {
      const netsuite = await openAccount()
      const body = { name: "Sandbox", connector: "netsuite", config: netsuite.config }
      const { data } = await stage.store.admin.post(`${HUB}/connections`, body)
      try {
        const [hook, unasked] = await Promise.all(
          ["hook", "sandbox"].map((name) => stage.cli("check", name, "--trial")),
        )
        expect([hook.code, hook.stderr]).toEqual([
          2,
          expect.stringMatching(/not known to be a sandbox/),
        ])
        expect([unasked.code, unasked.stderr]).toEqual([2, expect.stringMatching(/add --yes/)])
        const { code, stdout } = await stage.cli("check", "sandbox", "--trial", "--yes")
        expect([code, stdout]).toEqual([
          0,
          expect.stringContaining("- confirmed: Ship and invoice"),
        ])
      } finally {
        await stage.store.admin.delete(`${HUB}/connections/${data.connection.id}`)
        netsuite.close()
      }
    }, 300_000)

    test("a command says that the ERP refuses its key, and does not wait for it", async () => {
      const netsuite = await openAccount()
      const config = { ...netsuite.config, certificate_id: "revoked" }
      const body = { name: "Locked", connector: "netsuite", config }
      const { data } = await stage.store.admin.post(`${HUB}/connections`, body)
      try {
        const live = await stage.cli("go-live", "--yes")
        expect([live.code, live.stdout]).toEqual([
          1,
          expect.stringContaining('"Locked" did not give its order numbers'),
        ])
        expect(live.stdout).toContain("repeat each erasure")
        const { code, stderr } = await stage.cli("reconcile", "locked", "--month", "2024-02")
        expect([code, stderr]).toEqual([2, expect.stringMatching(/on hold: .*NetSuite/)])
      } finally {
        await stage.store.admin.delete(`${HUB}/connections/${data.connection.id}`)
        netsuite.close()
      }
    }, 300_000)
  })
}
