import { capturePayment, registerCustomer } from "../../../demo/checkout"
import { HUB } from "../../../demo/admin-client"
import { until } from "../../support/until"
import { merchant } from "../../sync/support/merchant"
import { tablesWith } from "../support/tables"

export function describeErasure(stage) {
  const address = {
    first_name: "Zofia",
    last_name: "Quill",
    // A word that jobs use too.
    company: "Order",
    address_1: "9 Wren Lane",
    phone: "555 0199",
  }
  const personal = "[^a-z]a@example\\.test|Zofia|Quill|Wren Lane|555 0199"
  const leaks = () =>
    stage.receiver.received.filter(({ body }) => new RegExp(personal, "i").test(body))
  const causes = async () =>
    (await stage.get("/problems")).problems.map(({ cause }) => cause).sort()
  const cronUntil = (condition) =>
    until(async () => {
      await stage.cron()
      return condition()
    })

  describe("erasure", () => {
    let shipped, unshipped, refused, doubtful, erasure, staff

    beforeAll(async () => {
      staff = merchant(stage.store.admin, stage.shop)
      await stage.post("/settings", { debug_logging: true })
      const place = () => stage.place({ email: "a@example.test", address })
      ;[shipped, unshipped] = [await place(), await place()]
      await stage.place({ email: "anna@example.test" })
      for (const { id } of [shipped, unshipped]) await capturePayment(stage.store.admin, id)
      await staff.ship(shipped.id, { SHIRT: 1 })
      await cronUntil(() => stage.sent("payment.created").length === 2)

      ;[refused, doubtful] = [await place(), await place()]
      stage.receiver.reply = ({ data }) =>
        data.id === refused.id
          ? { status: 422, body: "ZOFIA QUILL <a@example.test> is blocked" }
          : data.id === doubtful.id
            ? "drop"
            : 200
      await stage.cron()
      expect(await tablesWith(stage.store.sql, personal)).toEqual(
        expect.arrayContaining(["queue_hub_attempt", "queue_hub_record"]),
      )
      erasure = (await stage.post("/erasures", { email: " Zofia <A@Example.test> " })).erasure
    })
    afterAll(() => stage.post("/settings", { debug_logging: false }))

    test("it leaves no match in the plugin's tables, keeps ids and amounts, and spares others", async () => {
      expect(await tablesWith(stage.store.sql, personal)).toEqual([])
      const [job] = (await stage.get("/jobs", { q: refused.id, type: "sync.order" })).jobs
      expect((await stage.get(`/jobs/${job.id}`)).job.payload.entity).toBe("order")
      expect(await tablesWith(stage.store.sql, "anna@example")).toContain("queue_hub_record")
      expect(await stage.record("order", shipped.id)).toMatchObject({
        remote_id: shipped.id,
        amount: "27.20",
      })
    })

    test("the reply lists what the remote still holds", () => {
      const held = (kind) =>
        erasure.remote_records
          .filter(({ entity }) => entity === kind)
          .map(({ local_id, remote_id }) => [local_id, remote_id])
      expect(held("order")).toEqual([
        [shipped.id, shipped.id],
        [unshipped.id, unshipped.id],
        [doubtful.id, null],
      ])
      expect(held("customer")).toHaveLength(1)
      expect(erasure.unshipped_order_ids).toEqual([unshipped.id, refused.id, doubtful.id])
    })

    test("the result is kept without the person, and can be read again and exported", async () => {
      expect((await stage.get("/erasures")).erasures[0].id).toBe(erasure.id)
      expect((await stage.get(`/erasures/${erasure.id}`)).erasure).toEqual(erasure)
      const csv = await stage.get(`/erasures/${erasure.id}`, { format: "csv" })
      expect(csv).toContain(`"Hook","order","${shipped.id}"`)
      expect(csv).toMatch(/"Hook".*receiver/)
      const { code, stdout } = await stage.cli("erasures", erasure.id)
      expect([code, stdout]).toEqual([
        0,
        expect.stringMatching(/Hook +│ order[^]*Hook: .*receiver/),
      ])
      await expect(stage.get("/erasures/none")).rejects.toThrow(/404|not found/)
    })

    test("no retry, sweep or Sync now sends it again, and orders not yet shipped become problems", async () => {
      await stage.advance(600)
      await stage.cron()
      await stage.post("/jobs/actions", { action: "retry", filter: { status: ["failed", "dead"] } })
      await stage.post("/records/sync", { entity: "order", local_id: shipped.id })
      await stage.post(`/connections/${stage.connection.id}/sweep`)
      await stage.cron()
      expect(stage.receiver.received).toEqual([])
      expect(await causes()).toEqual([
        "the customer was erased before the order was sent",
        "the customer was erased before the order was shipped",
      ])
      expect(await tablesWith(stage.store.sql, personal)).toEqual([])
    })

    test("later refunds book without it, even on an order that is a problem", async () => {
      for (const { id } of [shipped, unshipped]) await staff.refund(id, 5)
      await cronUntil(() => stage.sent("refund.created").length === 2)
      expect(stage.sent("refund.created")).toMatchObject([{ amount: "5.00" }, { amount: "5.00" }])
      expect(leaks()).toEqual([])
    })

    test("shipping or cancelling ends the problems, and the books arrive without the person", async () => {
      await staff.ship(unshipped.id, { SHIRT: 1 })
      for (const { id } of [refused, doubtful])
        await stage.store.admin.post(`/admin/orders/${id}/cancel`)
      await cronUntil(
        async () => stage.sent("order.created").length > 1 && !(await causes()).length,
      )
      expect(stage.sent("order.created")[0]).toMatchObject({
        email: null,
        shipping_address: null,
        total: "27.20",
      })
      expect([leaks(), await tablesWith(stage.store.sql, personal)]).toEqual([[], []])
    })

    test("a new order of theirs is sent in full", async () => {
      const { id } = await stage.place({ email: "a@example.test", address })
      await stage.cron()
      expect(stage.sent("order.created")).toMatchObject([{ id, email: "a@example.test" }])
    })

    test.each([
      ["an event", (id) => stage.store.admin.delete(`/admin/customers/${id}`)],
      [
        "no event",
        (id) => stage.store.sql("update customer set deleted_at = now() where id = $1", [id]),
      ],
    ])("deleting a customer erases them, with %s", async (_, remove) => {
      const email = `gone${Date.now()}@example.test`
      const { id } = await registerCustomer(stage.store.admin, stage.shop, { email })
      await cronUntil(() => stage.sent("customer.created").some((one) => one.id === id))
      expect(await tablesWith(stage.store.sql, email)).toContain("queue_hub_attempt")
      await remove(id)
      await stage.advance(60)
      await cronUntil(async () => !(await tablesWith(stage.store.sql, email)).length)
      expect((await stage.get("/erasures")).erasures[0]).toMatchObject({
        cause: "customer_deleted",
        customer_ids: [id],
        remote_records: [{ entity: "customer", remote_id: id }],
      })
    })

    test("every shipment that the remote made is listed, and no customer's name is kept", async () => {
      const email = "parcels@example.test"
      const order = await stage.place({ email })
      await cronUntil(() => stage.sent("customer.created").length)
      await stage.store.sql(
        `update queue_hub_record set remote = remote || '{"number": "Pia Parcel"}'
         where entity = 'customer' and sent::text like '%${email}%'`,
      )
      await stage.store.sql(
        `insert into queue_hub_record (id, connection_id, entity, local_id, order_id, state, origin, remote, notes)
         values ('rec_parcels', $1, 'remote_shipments', $2, $2, 'synced', 'remote',
           '{"id": "8", "number": "OUT/8"}', '{"shipments": {"7": "a", "8": "b"}}')`,
        [stage.connection.id, order.id],
      )
      const { remote_records } = (await stage.post("/erasures", { email })).erasure
      await stage.store.sql("delete from queue_hub_record where id = 'rec_parcels'")
      await stage.store.admin.post(`/admin/orders/${order.id}/cancel`)
      await cronUntil(async () => !(await causes()).length)
      expect(remote_records.filter(({ entity }) => entity === "remote_shipments")).toMatchObject([
        { remote_id: "7", number: null },
        { remote_id: "8", number: "OUT/8" },
      ])
      expect(remote_records.map(({ number }) => number)).toContain("Pia Parcel")
      expect(await tablesWith(stage.store.sql, "Pia Parcel")).toEqual([])
    })

    test("even for a stranger, each connection is named, and those that were removed", async () => {
      const start_date = "2100-01-01T00:00:00Z"
      const connect = async (name) => {
        const body = { name, connector: "tiny", config: { account: name }, start_date }
        return (await stage.post("/connections", body)).connection.id
      }
      const remove = (id) => stage.store.admin.delete(`${HUB}/connections/${id}`)
      const [live, removed, older] = [
        await connect("Live"),
        await connect("Gone"),
        await connect("Older"),
      ]
      for (const id of [removed, older]) await remove(id)
      const erase = async () =>
        (await stage.post("/erasures", { email: "who@example.test" })).erasure
      const { places_to_check } = await erase()
      await remove(live)
      const period = { added_at: expect.any(String), removed_at: expect.any(String) }
      expect(places_to_check).toMatchObject([
        { connection_name: "Hook", kind: "receiver", removed_at: null },
        { connection_name: "Live", kind: "erp" },
        { connection_name: "Gone", kind: "removed", connector: "tiny", ...period },
        { connection_name: "Older", kind: "removed", connector: "tiny" },
      ])

      // As a release that remembered no removal left it.
      await stage.store.sql("delete from queue_hub_removed_connection where id = $1", [older])
      expect((await erase()).places_to_check).toContainEqual(
        expect.objectContaining({ connection_name: "Older", connector: null, ...period }),
      )
    })
  })
}
