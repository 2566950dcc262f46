/** One value for the whole process, since each plugin may bring its own copy of this package. */
export function processWide<Value>(name: string, initial: Value): Value {
  const shared = globalThis as Record<symbol, Value | undefined>
  return (shared[Symbol.for(`queue-hub.${name}`)] ??= initial)
}
