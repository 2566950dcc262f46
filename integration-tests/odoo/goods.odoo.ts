import { medusaIntegrationTestRunner } from "@medusajs/test-utils"
import { erpStaff } from "../../demo/odoo/erp-staff"
import { OdooStaff } from "../../demo/odoo/staff"
import { germanCompany } from "../../scripts/odoo"
import { goodsCases } from "../erp/goods-cases"
import { createStage } from "../sync/support/stage"
import { backOfficeOf, config, odoo } from "./site"
import { addKit, onHand } from "./stock-keeping"
import { warehouseCases } from "./warehouse-cases"

// Only the German company has kits and units of measure.
const company = germanCompany(odoo)
const staff = new OdooStaff(company)

medusaIntegrationTestRunner({
  env: { DISABLE_ADMIN: "true" },
  testSuite(suite) {
    const stage = createStage(suite)
    describe("goods in Odoo", () => {
      let tax: number
      beforeAll(async () => {
        await staff.nameWarehouse("Warehouse")
        tax = await staff.addTaxIn("ca", 10)
      })

      const room = goodsCases(stage, {
        connector: "odoo",
        url: () => odoo.url,
        config: (url) => ({ ...config, url, database: company.database }),
        back_office: backOfficeOf(staff),
        staff: erpStaff(staff),
        setStock: (sku, quantity) => staff.setStock(sku, quantity),
        onHand: (sku) => onHand(staff, sku),
        addKit: (sku, components) => addKit(staff, sku, components),
        movesComponents: true,
      })
      beforeEach(async () => {
        const path = `/connections/${room.desk.connection.id}`
        const { values } = await stage.get(`${path}/store-values`, { kind: "tax", q: "10%" })
        for (const { key, label } of values) {
          const mapping = { kind: "tax", key, label, remote_id: String(tax), remote_label: "10%" }
          await stage.post(`${path}/mappings`, mapping)
        }
      })
      it("finds a tax that is mapped to one of another rate before any order does", async () => {
        const path = `/connections/${room.desk.connection.id}`
        const gapsAt10 = async () =>
          (await stage.get(`${path}/readiness`)).findings.filter(({ key }) =>
            /^ca:.*:10$/.test(key),
          )
        expect(await gapsAt10()).toEqual([])
        const { values } = await stage.get(`${path}/store-values`, { kind: "tax", q: "10%" })
        const { key } = values.find((value) => value.key.startsWith("ca:"))
        const remote_id = String(await staff.addTaxIn("ca", 12))
        await stage.post(`${path}/mappings`, { kind: "tax", key, remote_id })
        expect(await gapsAt10()).toMatchObject([
          { key, message: expect.stringContaining("is 12%") },
        ])
      })
      describe("its warehouse", () => warehouseCases(room, staff))
    })
  },
})
