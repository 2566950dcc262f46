import type { EntityDefinition } from "../records/entity"
import { detectCustomers, requestCustomerNow } from "./detect"
import { ordersThatNeedCustomer, pushCustomer } from "./push"

export const customerEntity: EntityDefinition = {
  name: "customer",
  jobType: { kind: "customer", label: "Customer sync", priority: 1 },
  itemType: "customer",
  title: (id) => `Send customer ${id}`,
  isSupportedBy: ({ customers }) => !!customers,
  push: pushCustomer,
  // An order brings its customer, whatever the switch says.
  runsWhileOff: async (attempt) => (await ordersThatNeedCustomer(attempt)).length > 0,
  detect: detectCustomers,
  requestNow: requestCustomerNow,
  finderIn: ({ customers }) => customers,
  sharesCounterparts: true,
  skipCovers: "one_change_once_synced",
  isPersonal: true,
}
