import { hash } from "node:crypto"

export interface Random {
  between(low: number, high: number): number
  /** Both ends included. */
  integer(low: number, high: number): number
  /** A whole number from 0. */
  below(limit: number): number
  pick<Item>(items: readonly Item[]): Item
  shuffle<Item>(items: readonly Item[]): Item[]
}

/** Each `stream` of a seed has its own sequence, so that timing cannot change who draws what. */
export function seeded(seed: number, stream = ""): Random {
  let draws = 0
  const next = (): number =>
    hash("sha256", `${seed} ${stream} ${draws++}`, "buffer").readUInt32BE() / 2 ** 32
  const between = (low: number, high: number): number => low + next() * (high - low)
  const integer = (low: number, high: number): number => Math.floor(between(low, high + 1))
  return {
    between,
    integer,
    below: (limit) => integer(0, limit - 1),
    pick: (items) => items[integer(0, items.length - 1)],
    shuffle: (items) =>
      items
        .map((item) => ({ item, place: next() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  }
}
