import { toast } from "@medusajs/ui"
import { useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query"
import { HUB_KEY } from "./use-hub-query"

/** What a finished action tells the person. Plain text is a success; `undefined` says nothing. */
export type Outcome =
  | undefined
  | string
  | {
      tone: "info" | "warning" | "error"
      text: string
      detail?: string
      /** It stays until the person closes it. */
      lasting?: boolean
    }

const READING_MS = 8000

interface Options {
  /** The caller shows `error` beside its fields, so it gets no toast. */
  inForm?: boolean
  /** Shown while it runs, for an action that has no button to spin. */
  progress?: string
  /** Awaited before the refresh, since it may leave a page whose subject is now gone. */
  onDone?(): unknown
}

/** A write: it reports its outcome, and refreshes whatever the hub is showing. */
export function useAction<Input = void>(
  run: (input: Input) => Promise<Outcome>,
  { inForm, progress, onDone }: Options = {},
): UseMutationResult<Outcome, Error, Input> {
  const client = useQueryClient()
  return useMutation({
    mutationFn(input) {
      const shown = progress && toast.loading(progress)
      return run(input).finally(() => shown && toast.dismiss(shown))
    },
    async onSuccess(outcome) {
      if (typeof outcome === "string") toast.success(outcome)
      else if (outcome)
        toast[outcome.tone](outcome.text, {
          description: outcome.detail,
          duration: outcome.lasting ? Infinity : READING_MS,
        })
      await onDone?.()
    },
    onError(error) {
      if (!inForm) toast.error(error.message)
    },
    onSettled: () => void client.invalidateQueries({ queryKey: [HUB_KEY] }),
  })
}
