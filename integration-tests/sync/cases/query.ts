import { syncService } from "../../../src/modules/sync"
import type { Stage } from "../support/stage"

export function describeQuery(stage: Stage) {
  describe("sync records through Query", () => {
    const recordsOf = async (entity, id) => {
      const query = { entity, fields: ["id", "sync_records.*"], filters: { id } }
      return (await stage.container.resolve("query").graph(query)).data[0].sync_records
    }
    afterEach(() => jest.restoreAllMocks())

    it("are an order's own, or a customer's own", async () => {
      const { connection } = await stage.connectErp()
      const [order] = [await stage.placePaid(), await stage.place()]
      const { customer } = (await stage.admin.post("/admin/customers", { email: "q@example.test" }))
        .data
      await stage.drain()

      const records = await recordsOf("order", order.id)
      const listed = (await stage.get("/records", { order_id: order.id })).records
      expect(records.map(({ id }) => id).sort()).toEqual(listed.map(({ id }) => id).sort())
      expect(records.map(({ entity }) => entity)).toEqual(
        expect.arrayContaining(["order", "payment"]),
      )
      expect(records[0]).not.toHaveProperty("sent")
      expect(await recordsOf("customer", customer.id)).toMatchObject([
        { connection_id: connection.id, entity: "customer", local_id: customer.id },
      ])
    })

    it("are read by Medusa's order routes only for an admin who asks for them", async () => {
      await stage.connectErp()
      const order = await stage.place()
      await stage.drain()
      const reads = jest.spyOn(syncService(stage.container), "listQueueHubRecords")
      const read = async (area, fields?) => {
        const headers = { "x-publishable-api-key": stage.shop.publishable_key }
        const path = `/${area}/orders/${order.id}`
        return (await stage.admin.get(path, { params: { fields }, headers })).data.order
      }

      expect(await read("admin")).not.toHaveProperty("sync_records")
      expect(await read("store", "*sync_records")).not.toHaveProperty("sync_records")
      expect(reads).not.toHaveBeenCalled()
      expect((await read("admin", "*sync_records")).sync_records).not.toEqual([])
      expect(reads).toHaveBeenCalledTimes(1)
    })
  })
}
