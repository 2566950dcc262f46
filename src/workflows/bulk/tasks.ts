import { cancelTask, resumeTask } from "../../flows/batches"
import { singleStepWorkflow } from "../single-step"

interface Input {
  id: string
  actor: string
}

export const cancelTaskWorkflow = singleStepWorkflow(
  "queue-hub-cancel-task",
  ({ id, actor }: Input, container) => cancelTask(container, id, actor),
)

export const resumeTaskWorkflow = singleStepWorkflow(
  "queue-hub-resume-task",
  ({ id, actor }: Input, container) => resumeTask(container, id, actor),
)
