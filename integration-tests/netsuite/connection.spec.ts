import { generateKeyPairSync } from "node:crypto"
import { newPrivateKey, startSimulator } from "../../demo/netsuite"
import { readLiveSettings } from "../../scripts/netsuite-live-settings"
import { netsuiteConnector } from "../../src/connectors/netsuite"
import { restRoot } from "../../src/connectors/netsuite/config"
import { collect } from "../../src/connectors/pages"
import { accountChanges } from "../../src/flows/connections/account"
import { writeOf } from "../../src/testing/connector-contract/bench"
import { benchOn, book, useAccount } from "./bench"

const KEY = newPrivateKey()
const typed = { account_id: "123456", client_id: "c", certificate_id: "k", private_key: KEY }
const parse = (changes) => netsuiteConnector.config.safeParse({ ...typed, ...changes })
const keyOf = (type, options, format = {}) =>
  generateKeyPairSync(type, options).privateKey.export({ type: "pkcs8", format: "pem", ...format })

describe("a NetSuite connection's settings", () => {
  it.each([
    "123456_SB1",
    " 123456-sb1 ",
    "123456 SB1",
    "https://123456-sb1.app.netsuite.com/app/center/card.nl?sc=-29",
    "123456-SB1.suitetalk.api.netsuite.com/services/rest",
    "https://system.netsuite.com/app/login.nl?compid=123456_SB1",
  ])("take %j as the same account", (account_id) => {
    expect(restRoot(parse({ account_id }).data)).toBe(
      "https://123456-sb1.suitetalk.api.netsuite.com/services/rest",
    )
  })

  it.each(["example.test/", "123456.example.test", "123456/..", "https://system.netsuite.com"])(
    "refuse %j as an account",
    (account_id) => expect(parse({ account_id }).error.message).toContain("such as 123456"),
  )

  it("refuse a real account's address as the simulator's", () => {
    const { error } = parse({ url: "https://123456.suitetalk.api.netsuite.com/" })
    expect(error.message).toContain("Leave this empty")
  })

  it("count another account ID or address as another account, and a new certificate as the same", () => {
    const changes = (config) =>
      accountChanges(netsuiteConnector, { config: typed }, { config: { ...typed, ...config } })
    expect(changes({ certificate_id: "new", private_key: newPrivateKey(), location: "3" })).toEqual(
      [],
    )
    expect(changes({ account_id: "123456-sb1", url: "http://127.0.0.1:1" })).toEqual([
      "Account ID",
      "Simulator's address",
    ])
  })

  it.each([
    ["with Windows line ends", KEY.replaceAll("\n", "\r\n")],
    ["on one line", KEY.replaceAll("\n", " ")],
    ["from a JSON file", JSON.stringify(KEY)],
    [
      "after its certificate",
      `-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n${KEY}`,
    ],
  ])("take a key pasted %s", (_how, private_key) => {
    expect(parse({ private_key }).data.private_key).toBe(KEY.trim())
  })

  it.each([
    ["This is the certificate", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"],
    ["a whole private key", KEY.slice(0, 100)],
    ["3072 or 4096 bits", keyOf("rsa", { modulusLength: 1024 })],
    [
      "has a passphrase",
      keyOf("ec", { namedCurve: "P-256" }, { cipher: "aes-128-cbc", passphrase: "p" }),
    ],
  ])("say of a wrong key: %s", (message, private_key) => {
    expect(parse({ private_key }).error.message).toContain(message)
  })

  it.each([
    ["rsa", { modulusLength: 3072 }, "pkcs1"],
    ["ec", { namedCurve: "P-384" }, "sec1"],
    ["ec", { namedCurve: "P-521" }, "pkcs8"],
  ])("sign in with a key of type %s %j", async (kind, options, type) => {
    const simulator = await startSimulator({ private_key: keyOf(kind, options, { type }) })
    try {
      await benchOn(simulator).remote.test()
      expect(simulator.tokens.issued).toBe(1)
    } finally {
      simulator.close()
    }
  })
})

describe("the live check", () => {
  const env = {
    NETSUITE_CLIENT_ID: "c",
    NETSUITE_CERTIFICATE_ID: "k",
    NETSUITE_PRIVATE_KEY: KEY,
    NETSUITE_SKUS: "A, B",
  }

  it.each(["123456", "https://123456.app.netsuite.com/?sb1"])(
    "refuses the production account %j",
    (id) => {
      expect(() => readLiveSettings({ ...env, NETSUITE_ACCOUNT_ID: id })).toThrow(
        "123456 is not a sandbox",
      )
    },
  )

  it("takes a sandbox, and names a variable that is missing", () => {
    expect(readLiveSettings({ ...env, NETSUITE_ACCOUNT_ID: "123456_SB2" }).skus).toEqual(["A", "B"])
    expect(() => readLiveSettings(env)).toThrow("NETSUITE_ACCOUNT_ID")
  })
})

describe("a connection to a simulated account", () => {
  const stage = useAccount()
  const aSku = [{ key: "MUG", label: "MUG" }]

  it("renews a token that expires under 8 workers once", async () => {
    const { simulator } = stage
    const memory = new Map()
    await stage.connect({}, memory).placeOrder()
    Object.assign(simulator.faults, { concurrency: 8, delay_ms: 5 })
    let requests = 0
    simulator.faults.next = () => void (++requests === 20 && simulator.tokens.expireAll())
    const workers = Array.from({ length: 8 }, () => stage.connect({}, memory))
    await Promise.all(workers.map((worker) => worker.placeOrder()))
    expect(simulator.peak).toBeGreaterThan(4)
    expect(simulator.tokens.issued).toBe(2)
  })

  it("renews a token before its hour is up, without being refused first", async () => {
    const { remote } = stage.connect()
    await remote.lookups.sku.match(aSku)
    const later = jest.spyOn(Date, "now").mockReturnValue(Date.now() + 59.5 * 60_000)
    await remote.lookups.sku.match(aSku).finally(() => later.mockRestore())
    expect(stage.simulator.tokens.issued).toBe(2)
  })

  it("has one request in flight for a job, and one for all of a form's lists", async () => {
    const memory = new Map()
    const bench = stage.connect({}, memory)
    stage.simulator.faults.delay_ms = 3
    await bench.placeOrder()
    await Promise.all(
      Object.keys(bench.remote.choices).map((field) =>
        stage.connect({}, memory).remote.choices[field](""),
      ),
    )
    expect(stage.simulator.peak).toBe(1)
  })

  it.each([
    ["throttled", "rate_limit"],
    ["unauthorized", "authentication"],
    ["outage", "network"],
    ["server_error", "network"],
    ["lost_reply", "network"],
    ["record_changed", "unknown"],
  ])("takes the fault %s as %s, with a remedy", async (fault, kind) => {
    const { remote } = stage.connect()
    stage.simulator.faults.next = () => fault
    await expect(remote.lookups.sku.match(aSku)).rejects.toMatchObject({
      kind,
      remedy: expect.any(String),
    })
  })

  it("gets past one 401 among successes, and fails on a revoked certificate", async () => {
    const { faults, integration } = stage.simulator
    const { remote } = stage.connect()
    const once = [undefined, "unauthorized"]
    faults.next = () => once.shift()
    await remote.test()
    integration.certificates.clear()
    await expect(remote.test()).rejects.toMatchObject({
      kind: "authentication",
      message: "NetSuite refused the sign-in: invalid_grant",
    })
  })

  it("names every missing permission, feature and setting in one test, and saves nothing", async () => {
    const { restrictions, staff, db } = stage.simulator
    Object.assign(restrictions, { creditMemo: "view", depositApplication: "none", account: "none" })
    staff.setFeature("ADVSHIPPING", false)
    const changes = {
      subsidiary: undefined,
      shipping_item: undefined,
      adjustment_item: staff.itemId("MUG"),
    }
    await expect(stage.connect(changes).remote.test()).rejects.toMatchObject({
      kind: "authentication",
      message:
        'NetSuite needs the permission "Credit Memo", the permission "Deposit Application", the feature "Advanced Shipping", the setting "Subsidiary", the setting "Shipping item", another choice for the setting "Adjustment item", the permission "Accounts"',
    })
    expect(db.all("select * from record")).toEqual([])
  })

  it("notices the wrong tax mode even if the role cannot read the features", async () => {
    stage.simulator.restrictions.companyfeaturesetup = "none"
    await stage.connect().remote.test()
    stage.simulator.staff.setFeature("TAX_OVERHAULING", false)
    await expect(stage.connect().remote.test()).rejects.toThrow('the tax mode "Tax item"')
  })

  it("names a level too low to read back, and a table that jobs could not query", async () => {
    const bench = stage.connect()
    const order = await bench.placeOrder()
    await book(bench, order, "payments", bench.samples.cash(order.document, "1.00"))
    Object.assign(stage.simulator.restrictions, {
      customerDeposit: "create",
      trackingnumbermap: "none",
    })
    await expect(bench.remote.test()).rejects.toThrow(
      /needs the permission "Customer Deposit" at the level Edit, a role that can query fulfillments .*'trackingnumbermap'/,
    )
  })

  it("goes on with a test that was cut short, and for a while after it asks only once", async () => {
    const { faults, restrictions } = stage.simulator
    const { remote } = stage.connect()
    let requests = 0
    faults.next = () => (++requests % 14 ? undefined : "outage")
    const passes = () =>
      remote.test().then(
        () => true,
        () => false,
      )
    expect([await passes(), await passes(), await passes()]).toEqual([false, false, true])
    requests = 0
    await remote.test()
    expect(requests).toBe(1)

    faults.next = () => undefined
    restrictions.invoice = "none"
    const later = jest.spyOn(Date, "now").mockReturnValue(Date.now() + 301_000)
    await expect(remote.test().finally(() => later.mockRestore())).rejects.toThrow('"Invoice"')
  })

  it("holds the queue, and makes no customer or order, until the settings are chosen", async () => {
    const fresh = stage.connect({ subsidiary: undefined, location: undefined })
    await expect(fresh.placeOrder()).rejects.toMatchObject({
      kind: "authentication",
      message: `The connection's "Default location" is not set`,
    })
    expect(stage.simulator.db.all("select * from record")).toEqual([])
    const { document, customer } = await stage.connect().draftOrder()
    const { orders } = stage.connect({ adjustment_item: undefined }).remote
    await expect(orders.save({ ...writeOf(document), customer })).rejects.toThrow("is not set")
  })

  it("works in an account with one currency, once told which", async () => {
    stage.simulator.staff.setFeature("MULTICURRENCY", false)
    await expect(stage.connect().remote.test()).rejects.toThrow('the setting "Currency"')
    expect((await stage.connect({ currency: "usd" }).placeOrder()).record.currency_code).toBe("usd")
    await expect(stage.connect({ currency: "EUR" }).placeOrder()).rejects.toThrow(
      "unknown currency USD",
    )
  })

  it("finds a SKU with quotes in it, and pages past 1,000 rows", async () => {
    const { staff } = stage.simulator
    const key = `12" RECORD'S ? --`
    staff.setStock(key, 1)
    for (let index = 0; index < 1100; index++) staff.setStock(`SKU-${index}`, 1)
    const { remote } = stage.connect()
    expect(await remote.lookups.sku.match([{ key, label: key }])).toEqual([
      [{ id: staff.itemId(key), label: key }],
    ])
    const changed = await collect(remote.stock.changed({ since: new Date(Date.now() - 600_000) }))
    expect(new Set(changed.map(({ sku }) => sku)).size).toBe(1103)
    expect(await collect(remote.stock.changed({ since: new Date(Date.now() + 5000) }))).toEqual([])
    // The outlet has never held any of them.
    const product_ids = changed.map(({ product_id }) => product_id)
    const levels = await remote.stock.read({ location_id: "3", product_ids })
    expect(levels.map(({ available }) => available)).toEqual(product_ids.map(() => 0))
  })
})
