// Made e5d9efa.*.gz, which must never be made again by later code. It shows what the sample holds.
// It ran in a checkout of e5d9efa with integration-tests/stored copied in, on a clock that was set
// back, so that whatever the test does happens after the sample on any machine:
//
//   DONT_FAKE_MONOTONIC=1 faketime -f -730d npm test -- '--testMatch=**/upgrade/make-sample.ts'
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { capturePayment, placeOrder, registerCustomer } from "../../../demo/checkout"
import { startReceiver } from "../../../demo/receiver"
import { addSalesChannel, seedShop } from "../../../demo/shop"
import { WooCommerceShop } from "../../../demo/shops/woocommerce"
import { merchant } from "../../sync/support/merchant"
import { writeSample } from "../dump"
import { PortableErp } from "./erp-data"
import { openStage, SAMPLE } from "./stage"

const folder = mkdtempSync(join(tmpdir(), "upgrade-sample-"))
const MUTE_FILE = join(folder, "mute")

let stage, admin, seller, receiver, woo
/** Each connection takes a sales channel of its own, which keeps the cases apart. */
const shops: Record<string, object> = {}
const connections: Record<string, object> = {}
const orders: Record<string, object> = {}
const customers: Record<string, string> = {}
const sales: Record<string, object> = {}

afterAll(async () => {
  await Promise.all([stage?.store.stop(), receiver?.close(), woo?.close()])
  rmSync(folder, { recursive: true })
})

/** Unless it names other items, it comes to 100.00. */
async function place(name, { channel = "books", paid = true, ...options } = {}) {
  const email = `${name.toLowerCase()}@example.test`
  const { id } = await placeOrder(admin, shops[channel], { email, items: { SHIRT: 5 }, ...options })
  if (paid) await capturePayment(admin, id)
  const params = { fields: "display_id,customer_id" }
  const { display_id, customer_id } = (await admin.get(`/admin/orders/${id}`, { params })).data
    .order
  orders[name] = { id, email, customer_id, reference: String(display_id) }
  return orders[name]
}

const settle = (...names) => stage.settle(names.map((name) => connections[name]))
const recordOf = ({ id }, entity = "order") =>
  stage.record(connections.books, entity, { local_id: id })
const act = async (action, subject, entity?, body?) =>
  stage.post(`/records/${(await recordOf(subject, entity)).id}/${action}`, body)
const refuse = (...ids) => stage.changeErps(({ books }) => books.refused.push(...ids))
const enterByHand = (erp, { reference }) => erp.add("order", { reference, total: "100.00" })

async function openShop() {
  // Otherwise the maintenance would clear away the sample's old jobs in the middle of the test.
  const days = 3650
  await stage.post("/settings", {
    keep_completed_days: days,
    archive_after_days: days,
    keep_archive_days: days,
  })
  shops.books = await seedShop(admin, {
    regions: [{ tax_rate: 0, shipping_price: 0 }],
    products: ["SHIRT", "MUG", "BOOK", "LAMP", "GONE"].map((sku) => ({ sku, price: 20 })),
  })
  for (const name of ["hook", "paused", "off"])
    shops[name] = await addSalesChannel(admin, shops.books, name)
  seller = merchant(admin, shops.books)
}

async function placeOlderOrders() {
  await place("unlinked")
  for (const name of ["linked", "linkedByHand"])
    await seller.ship((await place(name)).id, { SHIRT: 5 })
  await place("assumed", { channel: "hook" })
  await place("enteredBeforeScopeGrew", { channel: "paused" })
  await place("missingBeforeScopeGrew", { channel: "paused" })
}

async function connect() {
  const erps = { books: new PortableErp(), paused: new PortableErp(), off: new PortableErp() }
  erps.books.products.LAMP = "p-lamp"
  erps.books.onHand = { "p-mug": 4, "p-book": 10, "p-lamp": 30 }
  await stage.putErps(erps)

  async function add(name, connector, config, switches?) {
    const scope = shops[name] && { sales_channel_ids: [shops[name].sales_channel_id] }
    const body = { name, connector, config, switches, ...scope }
    const { id, queue } = (await stage.post("/connections", body)).connection
    connections[name] = { id, queue }
  }
  for (const [account, { key }] of Object.entries(erps)) {
    const switches = account === "books" ? {} : { customer: false, inventory: false }
    await add(account, "memory", { account, api_key: key }, switches)
  }
  await add("hook", "webhook", { url: receiver.url, secret: receiver.secret }, { customer: false })
  await add("source", "woocommerce", woo.config)
  await settle("books", "paused", "off", "hook")
}

async function settleOrders() {
  const shipped = await place("shippedByErp")
  const fulfilled = await place("shippedByStore")
  const announced = await place("announced", { channel: "hook" })
  await settle("books", "hook")
  await stage.changeErps(({ books }) => books.ship(books.order(shipped.id), { SHIRT: 5 }, ["T1"]))
  await seller.ship(fulfilled.id, { SHIRT: 5 }, "T2")
  await merchant(admin, shops.hook).ship(announced.id, { SHIRT: 5 })
  await settle("books", "hook")
  for (const { id } of [shipped, fulfilled, announced]) await seller.refund(id, 10)
  await settle("books", "hook")

  const { books } = await stage.erps()
  const whole = { payment: ["100.00"], invoice: ["100.00"], credit: ["10.00"], refund: ["10.00"] }
  expect([books.books(shipped.id), books.books(fulfilled.id)]).toEqual([whole, whole])
}

async function refundOlderOrders() {
  await stage.changeErps(({ books }) => {
    enterByHand(books, orders.linked)
    books.add("order", { id: "keyed-in", total: "100.00" })
  })
  for (const name of ["unlinked", "linked", "linkedByHand", "assumed"])
    await seller.refund(orders[name].id, 10)
  await settle("books", "hook")
  await act("link", orders.linkedByHand, "order", { remote_id: "keyed-in" })
  await settle("books")
}

async function linkCustomers() {
  for (const name of ["byEmail", "byEmailAndEdited", "byPerson"]) {
    const email = `${name.toLowerCase()}@example.test`
    await stage.changeErps(({ books }) => books.add("customer", { id: name, email }))
    customers[name] = (await registerCustomer(admin, shops.books, { email })).id
  }
  await settle("books")
  for (const name of ["byEmailAndEdited", "byPerson"])
    await admin.post(`/admin/customers/${customers[name]}`, { phone: "555-0001" })
  await settle("books")
  await act("link", { id: customers.byPerson }, "customer", { remote_id: "byPerson" })
  await settle("books")
}

async function leaveDeadJobs() {
  for (const name of ["customerToRetry", "customerToSkip"])
    await refuse((await place(name)).customer_id)
  for (const name of ["orderToRetry", "orderToSkip", "setToDone"])
    await refuse((await place(name)).id)
  await place("unknownSku", { items: { GONE: 5 } })
  await settle("books")
  await act("skip", orders.setToDone)
  await settle("books")
}

async function leaveEdits() {
  const skipped = await place("skippedEdit", { paid: false })
  const held = await place("heldEdit", { channel: "off", paid: false })
  await settle("books", "off")
  await refuse(skipped.id)
  await stage.post(`/connections/${connections.off.id}`, { switches: { order: false } })
  for (const { id } of [skipped, held]) await seller.edit(id, { SHIRT: 4 })
  await settle("books", "off")
  await act("skip", skipped)
}

async function leaveStock() {
  const cancelled = await place("cancelledInErp", { items: { BOOK: 4 }, paid: false })
  const lamps = { items: { LAMP: 5 }, paid: false }
  const unsent = [
    await place("goodsLeft", lamps),
    await place("goodsLeftForAn", { ...lamps, address: { first_name: "An" } }),
  ]
  await refuse(...unsent.map(({ id }) => id))
  await settle("books")
  await stage.changeErps(({ books }) => books.setStatus(books.order(cancelled.id), "void"))
  for (const order of unsent) {
    await act("skip", order)
    await seller.ship(order.id, { LAMP: 5 })
  }
  await settle("books")
  await stage.post("/erasures", { email: orders.goodsLeftForAn.email })
  await settle("books")
}

/** The order is set to done meanwhile, so that the customer's job sends no stand-in yet. */
async function eraseBeforeSending() {
  const order = await place("erased")
  await stage.sweep(connections.books)
  await act("skip", order)
  await stage.post("/erasures", { email: order.email })
  await settle("books")
  await act("retry", order)
  await settle("books")
}

async function leaveImports() {
  const path = `/connections/${connections.source.id}`
  const mapping = { kind: "payment_method", key: "card", remote_id: "pp_system_default" }
  await stage.post(`${path}/mappings`, mapping)
  const shipping = { kind: "shipping_method", key: "Standard" }
  await stage.post(`${path}/mappings`, { ...shipping, remote_id: shops.books.shipping_option_id })
  await stage.post(`${path}/import`, { checks: { "same-address": true } })
  const placed_at = new Date(Date.now() - 3_600_000)
  for (const name of ["imported", "stopped", "waived", "held"]) {
    const shipping_street = name === "imported" ? "1 Main St" : "2 Side St"
    const sale = { email: `${name}@shop.example.test`, shipping_street, placed_at }
    sales[name] = { id: woo.place(sale), ...sale }
  }
  await stage.post(`${path}/import/start`)
  await settle("source")

  // An unmapped payment method keeps it out, so that its waiver is still needed after the upgrade.
  sales.waived.payment_method = "barter"
  woo.change(sales.waived.id, { payment_method: "barter", at: null })
  const { id } = await stage.record(connections.source, "import", { local_id: sales.waived.id })
  await stage.post(`/records/${id}/waive`, { check: "same-address" })
  await settle("source")
}

/** Comes last, since running these connections' jobs or sweeps would finish the work. */
async function leaveWorkUndone() {
  const { books, paused, hook } = connections
  const later = await place("shippedUnseen")
  await stage.changeErps((erps) => enterByHand(erps.paused, orders.enteredBeforeScopeGrew))
  await stage.post(`/queues/${paused.queue}`, { paused: true })
  await place("behindPause", { channel: "paused" })
  await settle("books", "paused", "hook")

  receiver.reply = ({ type }) => (type === "order.created" ? "drop" : 200)
  await place("lostReply", { channel: "hook" })
  await stage.settle([books, hook])

  await stage.post(`/connections/${paused.id}`, { start_date: "2020-01-01" })
  await stage.changeErps((erps) => {
    erps.books.ship(erps.books.order(later.id), { SHIRT: 5 })
    erps.books.refused = []
  })
  writeFileSync(MUTE_FILE, "")
  expect(await recordOf(await place("unheard"))).toBeUndefined()
}

test("makes the sample of a store that is about to be upgraded", async () => {
  if (existsSync(`${SAMPLE}.sql.gz`)) throw new Error("The sample exists, and must not change")
  receiver = await startReceiver()
  woo = await new WooCommerceShop().listen()
  const extensions = [join(__dirname, "../../erp/mute-subscribers.ts")]
  stage = await openStage({ extensions, env: { MUTE_FILE } })
  admin = stage.store.admin

  await openShop()
  await placeOlderOrders()
  await connect()
  await settleOrders()
  await refundOlderOrders()
  await linkCustomers()
  await leaveDeadJobs()
  await leaveEdits()
  await leaveStock()
  await eraseBeforeSending()
  await leaveImports()
  await leaveWorkUndone()

  const { id, body } = receiver.received.find(
    ({ type, data }) => type === "order.created" && data.id === orders.lostReply.id,
  )
  const facts = {
    shop: shops.books,
    connections,
    orders,
    customers,
    sales,
    webhook_secret: receiver.secret,
    unanswered: { id, body },
    erps: await stage.erps(),
    ledger: await stage.ledger(),
    problems: await stage.problems(),
  }
  await stage.store.stop()
  writeSample(SAMPLE, stage.store.database_url, facts)
}, 600_000)
