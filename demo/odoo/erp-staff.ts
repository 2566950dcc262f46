import type { ErpStaff } from "../../integration-tests/erp/staff"
import { bookkeeping } from "./bookkeeping"
import { masterData } from "./master-data"
import { sales } from "./sales"
import type { OdooStaff } from "./staff"
import { warehouse } from "./warehouse"

/** Everything goes through the wizards and buttons that Odoo's own pages use. */
export function erpStaff(staff: OdooStaff): ErpStaff {
  return { ...sales(staff), ...bookkeeping(staff), ...warehouse(staff), ...masterData(staff) }
}
