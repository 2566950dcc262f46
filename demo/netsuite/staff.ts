import { timestamp } from "./database"
import { Refusal } from "./errors"
import { fulfill, updateFulfillment } from "./fulfillments"
import { createCustomer } from "./customers"
import { isStocked } from "./goods"
import { createOrder } from "./sales-orders"
import type { Account, Transaction } from "./types"

const WAREHOUSE = { id: "2" }
const PACKAGE_LISTS = ["package", "packageUps", "packageFedex", "packageUsps", "shipmentPackage"]

/** What people do in the account, by its own rules but without the API. */
export class Staff {
  private parcels = 0

  constructor(private readonly account: Account) {}

  setFeature(id: string, isOn: boolean): void {
    this.account.db.all(
      "update companyfeaturesetup set isactive = ? where id = ?",
      isOn ? "T" : "F",
      id,
    )
  }

  closePeriodsUntil(date: string): void {
    this.account.db.all("update period set closed_until = ?", date)
  }

  itemId(sku: string): string | undefined {
    return this.account.db.all("select id from item where itemid = ?", sku)[0]?.id?.toString()
  }

  onHand(sku: string): number {
    const sql = "select on_hand from stock where item = ? and location = ?"
    return Number(this.account.db.all(sql, this.itemId(sku), WAREHOUSE.id)[0]?.on_hand ?? 0)
  }

  /** Creates the inventory item if it is new. */
  setStock(sku: string, quantity: number, name?: string): void {
    const { db } = this.account
    db.all(
      "insert or ignore into item (itemid, displayname, itemtype, isfulfillable) values (?, ?, 'InvtPart', 'T')",
      sku,
      name,
    )
    db.moveStock(this.itemId(sku)!, WAREHOUSE.id, { on_hand: quantity - this.onHand(sku) })
  }

  /** Two items cannot have one name, so the old one is renamed as it is made inactive. */
  replaceItem(sku: string): void {
    const { db } = this.account
    const [id, onHand] = [this.itemId(sku), this.onHand(sku)]
    if (!id) throw new Error(`There is no item ${sku}`)
    const retired = `Retired ${id}`
    this.setStock(sku, 0)
    db.all("update item set itemid = ?, isinactive = 'T' where id = ?", retired, id)
    db.all(
      "insert into systemnote (recordtypeid, recordid, field, oldvalue, newvalue) values (-10, ?, 'INVTITEM.SNAME', ?, ?)",
      id,
      sku,
      retired,
    )
    this.setStock(sku, onHand)
  }

  /** Enters an order from another sales channel. */
  sell(quantities: Record<string, number>, otherRefNum?: string): Transaction {
    const { account } = this
    const companyName = `Trade customer ${account.db.all("select 1 from customer").length + 1}`
    const { id } = createCustomer(account, { companyName, subsidiary: { id: "2" } })
    const items = Object.entries(quantities).map(([sku, quantity]) => ({
      item: { id: this.itemId(sku)! },
      quantity,
    }))
    return createOrder(account, {
      entity: { id },
      otherRefNum,
      location: WAREHOUSE,
      orderStatus: { id: "B" },
      item: { items },
    })
  }

  orders(reference: string): Transaction[] {
    return this.account.db.where(
      "salesOrder",
      `id in (select id from "transaction" where otherrefnum = ?)`,
      reference,
    )
  }

  /** Picks these quantities, by SKU. The goods have not left yet. */
  pick(reference: string, quantities: Record<string, number>): Transaction {
    const [order] = this.orders(reference)
    // A line keeps its item after that was replaced.
    const itemOf = (sku: string): string | undefined =>
      order.lines.find(({ itemName }) => itemName === sku)?.item ?? this.itemId(sku)
    const left = new Map(Object.entries(quantities).map(([sku, units]) => [itemOf(sku), units]))
    const items = order.lines
      .filter((line) => isStocked(line) && line.picked < line.quantity!)
      .map(({ line, item, picked, quantity = 0 }) => {
        const taken = Math.min(left.get(item) ?? 0, quantity - picked)
        left.set(item, (left.get(item) ?? 0) - taken)
        return { orderLine: line, itemReceive: taken > 0, quantity: taken }
      })
    if ([...left.values()].some(Boolean))
      throw new Error(`Order ${reference} has less than that to ship`)
    return this.account.db.atomically(() => fulfill(this.account, order, { item: { items } }))
  }

  ship(reference: string, quantities: Record<string, number>, tracking?: string): Transaction {
    const fulfillment = this.pick(reference, quantities)
    updateFulfillment(this.account, fulfillment, { shipStatus: { id: "C" } }, { replace: [] })
    if (tracking) this.track(fulfillment, tracking)
    return fulfillment
  }

  /** Each label comes from the next carrier in turn, and so goes to another sublist. */
  track(fulfillment: Transaction, number: string): void {
    const list = PACKAGE_LISTS[this.parcels++ % PACKAGE_LISTS.length]
    fulfillment.packages[list] = [...(fulfillment.packages[list] ?? []), number]
    const { db, behaviours } = this.account
    db.save(
      fulfillment,
      behaviours.tracking_moves_last_modified ? timestamp() : fulfillment.modified,
    )
  }

  /** Ships, in full, each order that has waited so long. */
  shipWaitingOrders(seconds: number): void {
    const { db } = this.account
    const due = timestamp(Date.parse(`${timestamp()}Z`) - seconds * 1000)
    const waiting = `id in (select id from "transaction" where type = 'SalesOrd' and status like '%B' and lastmodifieddate <= ?)`
    for (const order of db.where("salesOrder", waiting, due)) {
      try {
        const fulfillment = db.atomically(() =>
          fulfill(this.account, order, { shipStatus: { id: "C" } }),
        )
        this.track(fulfillment, `SIM${fulfillment.id.padStart(9, "0")}`)
      } catch (error) {
        // Such as one whose goods are all picked already. It must not hold up the others.
        if (!(error instanceof Refusal)) throw error
      }
    }
  }
}
