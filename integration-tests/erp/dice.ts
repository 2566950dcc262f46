import { hash } from "node:crypto"

/** The same key always gives the same draws. */
export function dice(key: string) {
  let draws = 0
  const random = () => hash("sha256", `${key}:${draws++}`, "buffer").readUInt32BE() / 2 ** 32
  const upTo = (most: number) => 1 + Math.floor(random() * most)
  return {
    upTo,
    chance: (probability: number) => random() < probability,
    pick: <const Item>(items: Item[]) => items[upTo(items.length) - 1],
  }
}
