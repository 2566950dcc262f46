import { setTimeout as sleep } from "node:timers/promises"
import { PATIENCE_MS, type Stage } from "../stage"
import type { Life } from "./life"
import { answer } from "./merchant"
import { needsErpOrder, performer } from "./perform"

const LONGEST_MOMENT_MS = 6000
/** No story gives cause for more. */
const MOST_ANSWERS = 8

/** Takes one order through its story, as far as each turn allows. */
function player(life: Life) {
  const perform = performer(life)
  const steps = [...life.story.steps]
  /** The first turn in which the hub can hear of all that has been done to the order. */
  let heardIn = 0
  let answers = 0

  const play = async (turn: number, caughtUpIn: number, isLive: boolean) => {
    for (let step; (step = steps[0]) && !!step.live === isLive; steps.shift()) {
      const isCaughtUp = caughtUpIn >= heardIn
      if (!{ at_once: true, soon: turn > heardIn, later: isCaughtUp }[step.when]) return
      if (needsErpOrder(step) && !(await life.inErp())) {
        if (isCaughtUp) throw new Error("The order has not reached the ERP")
        return
      }
      await perform(step)
      heardIn = isLive ? turn + 1 : turn
    }
  }
  const orGiveUp = (work: Promise<unknown>) =>
    work.catch((error) => {
      life.error = new Error(`At ${JSON.stringify(steps[0] ?? "the end")}: ${error.message}`)
    })

  return {
    life,
    stepsLeft: () => (life.error ? 0 : steps.length),
    isOver: (caughtUpIn: number) => !!life.error || (!steps.length && caughtUpIn >= heardIn),
    play: (...when: Parameters<typeof play>) => life.error ?? orGiveUp(play(...when)),
    answer: (turn: number, record) =>
      life.error ??
      orGiveUp(
        answer(life, record).then((isAnswered) => {
          if (isAnswered) heardIn = turn
          if (isAnswered && ++answers > MOST_ANSWERS) throw new Error("The hub keeps asking")
        }),
      ),
  }
}

/**
 * Plays all stories side by side, in turns. In each, people act while the queue is paused, and then the
 * worker runs, for a moment or until it has caught up. One poll of the ERP thus serves every order.
 */
export async function direct(stage: Stage, lives: Life[], progress = (_share: number) => {}) {
  const { hub, connection } = stage
  const players = lives.map(player)
  const stepsLeft = () => players.reduce((sum, one) => sum + one.stepsLeft(), 0)
  const allSteps = stepsLeft()
  const setPaused = (paused: boolean) => hub(`queues/${connection.queue}`, { paused })
  /** Until the jobs in these states are only those that wait behind a problem, or the time is up. */
  const drain = async (status: string, most = PATIENCE_MS) => {
    for (const deadline = Date.now() + most; ; await sleep(700)) {
      const { jobs } = await hub(`jobs?queue=${connection.queue}&status=${status}&limit=1000`)
      const busy = jobs.filter(({ waiting }) => !["lane", "after"].includes(waiting?.reason))
      if (!busy.length || Date.now() > deadline) return busy
    }
  }
  const expectDrained = async (status: string) => expect(await drain(status)).toEqual([])
  const inGroups = async (work: (one: (typeof players)[number]) => unknown) => {
    const waiting = [...players]
    const worker = async () => {
      for (let one; (one = waiting.shift());) await work(one)
    }
    await Promise.all([worker(), worker()])
  }

  let [turn, caughtUpIn, hasDrained] = [1, -1, false]
  try {
    for (; ; turn++) {
      await setPaused(true)
      await expectDrained("processing")
      // While events are missed, only a sweep finds what the hub itself has written in the store.
      const isUnfinished = hasDrained && (await stage.sweep())
      if (hasDrained && !isUnfinished) caughtUpIn = turn - 1
      const { records } = await hub(
        `records?connection_id=${connection.id}&state=failed&limit=1000`,
      )
      for (const record of records)
        await players.find(({ life }) => life.order_id === record.order_id)?.answer(turn, record)
      if (caughtUpIn === turn - 1 && players.every((one) => one.isOver(caughtUpIn))) return turn
      progress(1 - stepsLeft() / allSteps)
      if (!isUnfinished) await inGroups((one) => one.play(turn, caughtUpIn, false))
      await stage.sweep()

      await setPaused(false)
      if (!isUnfinished) await inGroups((one) => one.play(turn, caughtUpIn, true))
      hasDrained = isUnfinished || !hasDrained || !stepsLeft()
      if (hasDrained) await expectDrained("pending,processing,failed")
      else await drain("pending,processing,failed", Math.random() * LONGEST_MOMENT_MS)
    }
  } finally {
    await setPaused(false)
  }
}
