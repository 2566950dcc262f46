import { staffCases } from "../../erp/staff-cases"
import { backOffice, openAccount } from "../../netsuite/site"
import { netsuiteStaff } from "../../netsuite/staff"
import type { Stage } from "../support/stage"

export function describeStaff(stage: Stage) {
  describe("staff who work in a simulated NetSuite account", () => {
    let simulator
    beforeEach(async () => void (simulator = await openAccount()))
    afterEach(() => simulator.close())

    staffCases(stage, {
      connector: "netsuite",
      url: () => simulator.url,
      config: (url) => ({ ...simulator.config, url }),
      back_office: backOffice(() => simulator),
      staff: netsuiteStaff(() => simulator),
      setStock: (sku, quantity) => simulator.staff.setStock(sku, quantity),
    })
  })
}
