import type { Pages } from "./contract"

export async function collect<Item>(pages: Pages<Item>): Promise<Item[]> {
  const items: Item[] = []
  for await (const page of pages) items.push(...page)
  return items
}
