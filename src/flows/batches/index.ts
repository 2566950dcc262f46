export type { BulkTask } from "../../types/tasks"
export { cancelTask, pruneTasks, resumeTask, startTask } from "./control"
export { type BatchContext, type BatchResult, registerTaskKind, type TaskKind } from "./kinds"
export { getTask, listTasks } from "./read"
