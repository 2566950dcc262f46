import type { StoreValue } from "../../../connectors/documents"
import { type Cell, withoutDecimals } from "./cells"

const fold = (text: string): string => text.normalize("NFKC").toLowerCase()

/** The values of one kind that can be mapped, by each way in which a file may spell them. */
export class Keys {
  private readonly byKey = new Map<string, StoreValue>()
  private readonly bySpelling = new Map<string, StoreValue[]>()

  /** Of two with one key, the first counts. */
  constructor(values: Iterable<StoreValue>) {
    for (const value of values) {
      if (this.byKey.has(value.key)) continue
      this.byKey.set(value.key, value)
      const withoutZeros = value.key.replace(/^0+(\d+)$/, "$1")
      for (const spelling of new Set([value.key, value.label, withoutZeros].map(fold))) {
        if (!this.bySpelling.has(spelling)) this.bySpelling.set(spelling, [])
        this.bySpelling.get(spelling)?.push(value)
      }
    }
  }

  /** The value with this very key, else those that it may stand for. */
  find({ text, exact }: Cell): StoreValue[] {
    const value = this.byKey.get(text)
    if (value) return [value]
    return exact ? [] : (this.bySpelling.get(fold(withoutDecimals(text))) ?? [])
  }

  /** Another key that a spreadsheet would have turned into this one. */
  longerForm({ text, exact }: Cell): string | undefined {
    if (exact || !/^\d+$/.test(text)) return undefined
    return this.bySpelling.get(text)?.find(({ key }) => key !== text && /^0\d+$/.test(key))?.key
  }
}
