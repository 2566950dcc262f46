// What commands use once the store has booted, and no sooner: a workflow registers itself as it loads.

export { findBackfill } from "../flows/backfill"
export { exportMappings } from "../flows/mappings/files"
export { findReconciliation } from "../flows/reconcile"
export { findingsCsv, listFindings } from "../flows/reports/findings"
export * from "../workflows/bulk/mapping-file"
export * from "../workflows/bulk/reports"
export * from "../workflows/bulk/tasks"
export * from "../workflows/imports"
export * from "../workflows/operations/sync"
export * from "../workflows/sync/connections"
