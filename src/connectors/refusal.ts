import { JobError } from "../modules/queue/job-error"

/** What an ERP, as it stands, cannot take. `subject` is left out of the cause, so that they group. */
export function refusal(subject: string, cause: string, remedy: string): JobError {
  return new JobError("validation", `${subject}: ${cause}`, { cause, remedy })
}
