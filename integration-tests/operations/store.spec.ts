import { describeCli } from "./cases/cli"
import { describeCopy } from "./cases/copy"
import { describeCron } from "./cases/cron"
import { describeErasure } from "./cases/erasure"
import { describeKeys } from "./cases/keys"
import { describeReports } from "./cases/reports"
import { createStage } from "./support/stage"

// One store for all, in this order: the first needs a store with no Queue Key yet, and the last
// changes the store's encryption key.
const stage = createStage()
describeCron(stage)
describeErasure(stage)
describeCli(stage)
describeReports(stage)
describeCopy(stage)
describeKeys(stage)
