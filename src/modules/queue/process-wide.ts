/**
 * One value for the whole process, since each plugin may bring its own copy of this package. The
 * copies may be of different versions, so a key never changes.
 */
export function processWide<Value>(key: string | symbol, initial: Value): Value {
  const shared = globalThis as Record<string | symbol, unknown>
  return (shared[key] ??= initial) as Value
}
