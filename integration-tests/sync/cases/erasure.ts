import { registerCustomFields } from "../../../src"
import type { Stage } from "../support/stage"

const EMAIL = "zofia@example.test"
const ADDRESS = {
  first_name: "Zofia",
  last_name: "Quill",
  address_1: "9 Wren Lane",
  phone: "555 0199",
}
const IMPERSONAL = { department: "7" }
const ORDER_ENTITIES = ["order", "payment", "invoice", "credit", "refund", "fulfillment"] as const

export function describeErasure(stage: Stage) {
  describe("custom fields after an erasure", () => {
    const removals = []
    afterEach(() => removals.splice(0).forEach((remove) => remove()))

    /** Each hook reads the person from the store, which still has them. */
    function addOrderHooks() {
      async function hook({ document, container }) {
        const { email, shipping_address: address } = await container
          .resolve("order")
          .retrieveOrder(document.order_id ?? document.id, { relations: ["shipping_address"] })
        return {
          ...IMPERSONAL,
          buyer: email,
          greeting: `Dear ${address.first_name} ${address.last_name},`,
          street: address.address_1,
          contact: { numbers: [address.phone] },
        }
      }
      removals.push(...ORDER_ENTITIES.map((entity) => registerCustomFields(entity, hook)))
    }
    async function shippedOrder() {
      const order = await stage.placePaid({ email: EMAIL, address: ADDRESS })
      await stage.merchant.ship(order.id, { SHIRT: 1 })
      await stage.heard()
      return order
    }
    const erase = () => stage.post("/erasures", { email: EMAIL })
    const fieldsOf = (erp, kinds) =>
      kinds.map((kind) => erp.records[kind][0].document.custom_fields)

    it("are not asked for the customer's stand-in", async () => {
      const asked = []
      removals.push(
        registerCustomFields("customer", ({ document }) => void asked.push(document.id)),
      )
      const { erp } = await stage.connectErp()
      await shippedOrder()
      await erase()
      await stage.drain()
      expect(erp.records.customer).toMatchObject([{ document: { email: null } }])
      expect(asked).toEqual([])
    })

    it("keep only what is impersonal, on every document of the order", async () => {
      addOrderHooks()
      const { erp } = await stage.connectErp()
      const order = await shippedOrder()
      await erase()
      await stage.merchant.refund(order.id, 5)
      await stage.drain()
      const kinds = ["order", "payment", "invoice", "credit", "refund", "shipment"]
      expect(fieldsOf(erp, kinds)).toEqual(kinds.map(() => IMPERSONAL))
    })

    it("go with a later refund, and are no reason to send the order again", async () => {
      addOrderHooks()
      const { erp, connection } = await stage.connectErp()
      const order = await shippedOrder()
      await stage.drain()
      expect(fieldsOf(erp, ["order"])).toMatchObject([{ ...IMPERSONAL, buyer: EMAIL }])
      erp.writes = []

      await erase()
      await stage.post("/records/sync", { entity: "order", local_id: order.id })
      await stage.merchant.refund(order.id, 5)
      await stage.sweep(connection)
      expect(erp.writes).toEqual(["credit", "refund"])
      expect(fieldsOf(erp, ["credit", "refund"])).toEqual([IMPERSONAL, IMPERSONAL])
    })
  })
}
