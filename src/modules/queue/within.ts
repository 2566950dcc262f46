/** What `work` gives, or what `late` does once the time is up. The work itself carries on. */
export async function within<Work, Late>(
  ms: number,
  work: Work,
  late: () => Late,
): Promise<Awaited<Work | Late>> {
  let timer: NodeJS.Timeout | undefined
  const overdue = new Promise((resolve) => (timer = setTimeout(resolve, ms)))
  try {
    return await Promise.race([work, overdue.then(late)])
  } finally {
    clearTimeout(timer)
  }
}

export function finishesWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  const finished = work.then(() => true)
  return within(ms, finished, () => false)
}

/** What `work` gives, or an error once the time is up. The work itself carries on. */
export function finishOrFail<Result>(seconds: number, work: Promise<Result>): Promise<Result> {
  return within(seconds * 1000, work, () => {
    throw new Error(`It did not finish within ${seconds} seconds.`)
  })
}
