// A spreadsheet turns 00123 into 123 and 1-2 into a date, unless an apostrophe stands before it.

const FORMULA = "[=+\\-@\\t\\r＝＋－＠]"
const NUMBER_LIKE = "[\\d.][\\d.,/:eE+ -]*$"

const SAFE_NUMBER = /^[1-9]\d{0,10}$/
// The writer puts the apostrophe before a formula itself.
const NEEDS_MARK = new RegExp(`^('*${NUMBER_LIKE}|'+${FORMULA})`)
const MARKED = new RegExp(`^'('*(?:${NUMBER_LIKE}|${FORMULA}).*)|^="(.*)"$`, "s")

export function markAsText(value: string): string {
  return NEEDS_MARK.test(value) && !SAFE_NUMBER.test(value) ? `'${value}` : value
}

export interface Cell {
  text: string
  /** It was marked as text, so no spreadsheet has changed it. */
  exact: boolean
}

export function readCell(raw = ""): Cell {
  const text = raw.trim()
  const marked = MARKED.exec(text)
  return { text: marked ? (marked[1] ?? marked[2]).trim() : text, exact: !!marked }
}

/** 12 for "12.00". Three zeros could be thousands. */
export function withoutDecimals(text: string): string {
  return text.replace(/^(\d+)[.,]0{1,2}$/, "$1")
}

/** Such as 1.23457E+12, whose last digits are lost. */
export function isRounded(text: string): boolean {
  return /^\d([.,]\d+)?E\+\d+$/i.test(text)
}

export function isFormattedNumber(text: string): boolean {
  return isRounded(text) || /^\d{1,3}([.,'’\s]\d{3})+([.,]\d+)?$|^\d+[.,]\d+$/.test(text)
}
