import { hash } from "node:crypto"
import { stringify } from "safe-stable-stringify"

export function digest(value: unknown): string {
  return hash("sha1", stringify(value) ?? "", "base64url")
}
