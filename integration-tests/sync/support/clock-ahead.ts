// Sets the process's clock five minutes ahead of the database's.
const AHEAD_MS = 5 * 60_000
const now = () => RealDate.now() + AHEAD_MS
const RealDate = Date

globalThis.Date = new Proxy(RealDate, {
  construct: (target, values, derived) =>
    Reflect.construct(target, values.length ? values : [now()], derived),
  get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
})
