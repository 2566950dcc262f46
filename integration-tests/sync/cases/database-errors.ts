import { Modules } from "@medusajs/framework/utils"
import { createStep, createWorkflow } from "@medusajs/framework/workflows-sdk"
import { JobError } from "../../../src"
import { captureError } from "../../../src/modules/queue"
import type { Stage } from "../support/stage"

const PERSON = "Ann O'Neil - ann@example.test"
const TIMED_OUT = "canceling statement due to statement timeout"
const SLOW = `-- It's long.\nselect pg_sleep(9 - 1), ?::text, '${"x".repeat(5000)}'`

export function describeDatabaseErrors(stage: Stage) {
  const knex = () => stage.container.resolve("__pg_connection__")
  const manager = () => stage.container.resolve(Modules.CUSTOMER).baseRepository_.getFreshManager()
  const timeOut = () =>
    knex().transaction(async (transaction) => {
      await transaction.raw("set local statement_timeout = 200")
      await transaction.raw(SLOW, [PERSON])
    })
  const cutOff = (error) => async () => {
    const connection = await knex().client.acquireRawConnection()
    const query = knex().raw("select pg_sleep(2 - 1), ?::text", [PERSON]).connection(connection)
    query.on("query", () => setImmediate(() => connection.connection.stream.destroy(error)))
    await query
  }
  const silent = "The database did not answer within 30 s"

  function inWorkflow() {
    const step = createStep("time-out", timeOut)
    return createWorkflow("time-out", () => void step())(stage.container).run()
  }

  const failures = {
    Knex: [timeOut, TIMED_OUT],
    "a workflow": [inWorkflow, TIMED_OUT],
    "a handler's own words": [
      () =>
        timeOut().catch((cause) => Promise.reject(new Error(`No: ${cause.message}`, { cause }))),
      `No: ${TIMED_OUT}`,
    ],
    MikroORM: [
      () => manager().execute("insert into customer (id, email) values (null, ?)", [PERSON]),
      'null value in column "id" of relation "customer" violates not-null constraint',
    ],
    "a reason with a dash": [
      () => knex().raw("select ?::text, 'a - b'::int", [PERSON]),
      'invalid input syntax for type integer: "a - b"',
    ],
    "a lost connection": [cutOff(), "Connection terminated unexpectedly", "network"],
    "a silent connection": [cutOff(new JobError("timeout", silent)), silent, "timeout"],
  }

  describe("a failed statement", () => {
    it("is reported by its reason, without the SQL and its values", async () => {
      for (const [name, [fail, reason, kind = "unknown"]] of Object.entries(failures)) {
        const { failure, stack } = captureError(await fail().catch((error) => error))
        expect({ name, ...failure }).toEqual({ name, kind, message: reason, cause: reason })
        expect(stack).toContain("    at ")
        expect(stack).not.toMatch(/ann@example|pg_sleep|insert into/)
      }
    })

    it("is not mistaken for a sentence that starts like one", () => {
      const sentences = ["Update failed - try again", "select a warehouse from the list - any one"]
      const messages = sentences.map((text) => captureError(new Error(text)).failure.message)
      expect(messages).toEqual(sentences)
    })
  })
}
