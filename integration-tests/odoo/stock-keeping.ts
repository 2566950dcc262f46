import type { OdooStaff } from "../../demo/odoo/staff"

export async function onHand(staff: OdooStaff, sku: string) {
  const product = await staff.addProduct(sku)
  return (await staff.get("product.product", product, "qty_available")).qty_available
}

export async function addKit(staff: OdooStaff, sku: string, components: Record<string, number>) {
  const product = await staff.addProduct(sku)
  const { product_tmpl_id } = await staff.get("product.product", product, "product_tmpl_id")
  const bom_line_ids = []
  for (const [part, product_qty] of Object.entries(components))
    bom_line_ids.push([0, 0, { product_id: await staff.addProduct(part), product_qty }])
  await staff.create("mrp.bom", {
    product_tmpl_id: product_tmpl_id[0],
    type: "phantom",
    bom_line_ids,
  })
}

/** Makes a tracked product, and counts these lots or serial numbers into stock, oldest first. */
export async function addTracked(staff: OdooStaff, sku: string, tracking: string, lots: object) {
  const product_id = await staff.addProduct(sku)
  await staff.write("product.product", product_id, { tracking })
  const [{ lot_stock_id }] = await staff.find("stock.warehouse", [], "lot_stock_id")
  for (const [name, quantity] of Object.entries(lots)) {
    const lot_id = await staff.create("stock.lot", { name, product_id })
    await countStock(staff, { product_id, lot_id, location_id: lot_stock_id[0] }, quantity)
  }
}

export async function countStock(staff: OdooStaff, quant: object, inventory_quantity: number) {
  const context = { inventory_mode: true }
  const ids = [await staff.create("stock.quant", { ...quant, inventory_quantity }, context)]
  await staff.call("stock.quant", "action_apply_inventory", { ids, context })
}

/** What is on hand of a product, by its lot or its location. */
export async function onHandBy(staff: OdooStaff, sku: string, field: "lot_id" | "location_id") {
  const quants = await staff.find(
    "stock.quant",
    [
      ["product_id.default_code", "=", sku],
      ["location_id.usage", "=", "internal"],
      ["quantity", "!=", 0],
    ],
    ...[field, "quantity"],
  )
  return Object.fromEntries(quants.map((quant) => [quant[field][1], quant.quantity]))
}
