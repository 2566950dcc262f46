/** By SKU. */
export type Quantities = Record<string, number>

/** Here and below, money is in cents. */
export interface Sale {
  currency: string
  total: number
  tax: number
  quantities: Quantities
  canceled: boolean
}

/** A record that was created and never posted. A bill is an invoice or a credit note. */
export interface Draft {
  entity: "payment" | "refund" | "bill"
  amount: number
}

/** All that a remote has under one order number. */
export interface Account {
  sales: Sale[]
  payments: number[]
  refunds: number[]
  /** Invoices less credit notes. */
  billed: number
  shipped: Quantities
  drafts: Draft[]
  /** The ERP has the order as a quotation or as pending approval, and keeps no goods for it. */
  unreleased?: boolean
}

export class Books {
  readonly accounts = new Map<string, Account>()
  /** The goods in an ERP's warehouse, whether or not an order waits for them. */
  on_hand: Quantities = {}

  /** A webhook is told of neither invoices nor parcels. */
  constructor(readonly invoices: boolean) {}

  of(reference: string): Account {
    const blank = { sales: [], payments: [], refunds: [], billed: 0, shipped: {}, drafts: [] }
    if (!this.accounts.has(reference)) this.accounts.set(reference, blank)
    return this.accounts.get(reference)!
  }
}

/** Rounds half up, after removing the error of binary fractions. */
export function cents(amount: number | string): number {
  return Math.round(Number((Number(amount) * 100).toFixed(6)))
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0)
}

export function bySku(lines: [sku: string, quantity: number][]): Quantities {
  const quantities: Quantities = {}
  for (const [sku, quantity] of lines) {
    if (quantity) quantities[sku] = (quantities[sku] ?? 0) + quantity
  }
  return quantities
}
