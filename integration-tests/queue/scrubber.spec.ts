import { Scrubber } from "../../src/modules/queue/operations/scrubber"
import { queueFixture } from "./support/harness"

const hub = queueFixture()
const EMAIL = "link@example.test"
const person = { emails: [EMAIL], terms: ["Link", "Map", "Tax", "Fraud", "Network"] }

it.each([
  { type: "link", backfill: false },
  { type: "map", kind: "tax" },
  { type: "waive", check: "fraud" },
])("keeps the codes of a failure whose fix is $type, whatever the person's name", (fix) => {
  const codes = { kind: "network", code: "link" } as const
  // An object that holds their email loses all its other text.
  for (const other of [{}, { email: EMAIL }]) {
    const details = { ...other, type: "Link", fix: { ...fix, label: "Map" } }
    const failure = { ...codes, message: "No Link", cause: "no Link", details }
    expect(new Scrubber(person).failure(failure)).toMatchObject({
      ...codes,
      cause: "no [erased]",
      details: { type: "[erased]", fix: { ...fix, label: "[erased]" } },
    })
  }
})

it("keeps the codes of a hold that quotes the person", async () => {
  const codes = { kind: "network", code: "link", details: { fix: { type: "map" } } }
  await hub.queue.updateQueue("app", {})
  await hub.sql("update queue_hub_queue set hold = $1", [
    { ...codes, message: EMAIL, cause: EMAIL },
  ])
  await hub.queue.operations.erase({ ...person, relation_ids: [] })
  const [{ hold }] = await hub.sql("select hold from queue_hub_queue")
  expect(hold).toMatchObject({ ...codes, cause: "[erased]" })
  expect(hold.message).not.toContain(EMAIL)
})
