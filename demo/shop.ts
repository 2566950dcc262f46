import type { AxiosInstance } from "axios"

export interface RegionOptions {
  currency: string
  /** Each region needs a country of its own. */
  country: string
  /** In percent. */
  tax_rate: number
  tax_inclusive: boolean
  shipping_price: number
}

export interface ProductOptions {
  sku: string
  title?: string
  /** One price for all regions, or one per currency. */
  price: number | Record<string, number>
  /** In place of the region's rate. */
  tax_rate?: number
  stock?: number
}

export interface ShopOptions {
  regions?: Partial<RegionOptions>[]
  products?: ProductOptions[]
}

/** The ids of what was seeded. Plain data, so it can be stored. */
export interface Shop {
  sales_channel_id: string
  location_id: string
  shipping_option_id: string
  shipping_profile_id: string
  publishable_key: string
  regions: (RegionOptions & { id: string })[]
  /** By SKU. */
  items: Record<string, { product_id: string; variant_id: string; inventory_item_id: string }>
}

const DEFAULT_REGION: RegionOptions = {
  currency: "usd",
  country: "us",
  tax_rate: 8.875,
  tax_inclusive: false,
  shipping_price: 4.99,
}

const DEFAULT_PRODUCTS: ProductOptions[] = [
  { sku: "SHIRT", title: "Shirt", price: 19.99 },
  { sku: "MUG", title: "Mug", price: 8.5 },
]

/** Sets up a shop that can take orders, through the admin API as a merchant would. */
export async function seedShop(admin: AxiosInstance, options: ShopOptions = {}): Promise<Shop> {
  const wanted = (options.regions ?? [{}]).map((region) => ({ ...DEFAULT_REGION, ...region }))
  const [store] = (await admin.get("/admin/stores")).data.stores
  const currencies = [...new Set(wanted.map(({ currency }) => currency))]
  await admin.post(`/admin/stores/${store.id}`, {
    supported_currencies: currencies.map((code, i) => ({ currency_code: code, is_default: !i })),
  })
  const regions = await Promise.all(wanted.map((region) => addRegion(admin, region)))
  const profile = { name: "Parcels", type: "default" }
  const { shipping_profile } = (await admin.post("/admin/shipping-profiles", profile)).data
  const shop = await openChannel(admin, "Warehouse", {
    sales_channel_id: store.default_sales_channel_id,
    shipping_profile_id: shipping_profile.id,
    regions,
    items: {},
  })
  for (const product of options.products ?? DEFAULT_PRODUCTS) {
    shop.items[product.sku] = await addProduct(admin, shop, product)
  }
  return shop
}

/** The same products in a new sales channel, which sells them from a location of the same name. */
export async function addSalesChannel(
  admin: AxiosInstance,
  shop: Shop,
  name: string,
): Promise<Shop> {
  const { id } = (await admin.post("/admin/sales-channels", { name })).data.sales_channel
  const other = await openChannel(admin, name, { ...shop, sales_channel_id: id })
  for (const { product_id, inventory_item_id } of Object.values(shop.items)) {
    await admin.post(`/admin/sales-channels/${id}/products`, { add: [product_id] })
    await addLevel(admin, other, inventory_item_id)
  }
  return other
}

/** Gives a sales channel its key and a location to ship from. */
async function openChannel(
  admin: AxiosInstance,
  location: string,
  shop: Omit<Shop, "publishable_key" | "location_id" | "shipping_option_id">,
): Promise<Shop> {
  const channel = { add: [shop.sales_channel_id] }
  const key = { title: "Storefront", type: "publishable" }
  const { api_key } = (await admin.post("/admin/api-keys", key)).data
  await admin.post(`/admin/api-keys/${api_key.id}/sales-channels`, channel)
  const warehouse = await addWarehouse(admin, location, shop)
  await admin.post(`/admin/stock-locations/${warehouse.location_id}/sales-channels`, channel)
  return { ...shop, ...warehouse, publishable_key: api_key.token }
}

async function addRegion(admin: AxiosInstance, region: RegionOptions): Promise<Shop["regions"][0]> {
  const { data } = await admin.post("/admin/regions", {
    name: region.country.toUpperCase(),
    currency_code: region.currency,
    countries: [region.country],
    is_tax_inclusive: region.tax_inclusive,
    payment_providers: ["pp_system_default"],
  })
  await admin.post("/admin/tax-regions", {
    country_code: region.country,
    provider_id: "tp_system",
    default_tax_rate: taxRate(region.country, region.tax_rate),
  })
  return { ...region, id: data.region.id }
}

function taxRate(country: string, rate: number): { name: string; code: string; rate: number } {
  return { name: `Tax ${rate}%`, code: `${country.toUpperCase()}-${rate}`, rate }
}

async function addWarehouse(
  admin: AxiosInstance,
  name: string,
  { regions, shipping_profile_id }: Pick<Shop, "regions" | "shipping_profile_id">,
): Promise<Pick<Shop, "location_id" | "shipping_option_id">> {
  const { stock_location } = (await admin.post("/admin/stock-locations", { name })).data
  const location = `/admin/stock-locations/${stock_location.id}`
  await admin.post(`${location}/fulfillment-providers`, { add: ["manual_manual"] })
  const withSet = await admin.post(`${location}/fulfillment-sets?fields=*fulfillment_sets`, {
    name: `${name} shipping`,
    type: "shipping",
  })
  const [set] = withSet.data.stock_location.fulfillment_sets
  const withZone = await admin.post(`/admin/fulfillment-sets/${set.id}/service-zones`, {
    name: `All regions from ${name}`,
    geo_zones: regions.map(({ country }) => ({ type: "country", country_code: country })),
  })
  const { data } = await admin.post("/admin/shipping-options", {
    name: "Standard",
    service_zone_id: withZone.data.fulfillment_set.service_zones[0].id,
    shipping_profile_id,
    provider_id: "manual_manual",
    price_type: "flat",
    type: { label: "Standard", code: "standard" },
    prices: regions.map(({ id, shipping_price }) => ({ region_id: id, amount: shipping_price })),
  })
  return { location_id: stock_location.id, shipping_option_id: data.shipping_option.id }
}

async function addLevel(
  admin: AxiosInstance,
  { location_id }: Shop,
  itemId: string,
  stocked_quantity = 10_000,
): Promise<void> {
  await admin.post(`/admin/inventory-items/${itemId}/location-levels`, {
    location_id,
    stocked_quantity,
  })
}

export async function addProduct(
  admin: AxiosInstance,
  shop: Shop,
  { sku, title = sku, price, tax_rate, stock }: ProductOptions,
): Promise<Shop["items"][string]> {
  const prices = shop.regions.map(({ id, currency }) => ({
    currency_code: currency,
    amount: typeof price === "number" ? price : price[currency],
    rules: { region_id: id },
  }))
  const { data } = await admin.post("/admin/products?fields=*variants.inventory_items", {
    title,
    status: "published",
    shipping_profile_id: shop.shipping_profile_id,
    sales_channels: [{ id: shop.sales_channel_id }],
    options: [{ title: "Size", values: ["One size"] }],
    variants: [{ title, sku, options: { Size: "One size" }, manage_inventory: true, prices }],
  })
  const [variant] = data.product.variants
  const [{ inventory_item_id }] = variant.inventory_items
  await addLevel(admin, shop, inventory_item_id, stock)
  if (tax_rate !== undefined) {
    for (const { id, country_code } of (await admin.get("/admin/tax-regions")).data.tax_regions) {
      await admin.post("/admin/tax-rates", {
        ...taxRate(country_code, tax_rate),
        tax_region_id: id,
        rules: [{ reference: "product", reference_id: data.product.id }],
      })
    }
  }
  return { product_id: data.product.id, variant_id: variant.id, inventory_item_id }
}
