/**
 * Every way in which a job moves, as database functions: each is one round trip, keeps its plans
 * behind a transaction-mode pooler, and can take a fresh snapshot after taking a lock.
 *
 * Enqueues and actions lock keys, then lanes, then jobs, each in order. Workers skip whatever is
 * locked and come back later, so a caller's open transaction never stalls them.
 *
 * After a change here, run `npm run freeze-functions` and add a migration: see CONTRIBUTING.md.
 */
import { act } from "./act"
import { advance } from "./advance"
import { claim, claimable, room, sources } from "./claim"
import { addDependencies, enqueue, merge, wouldCycle } from "./enqueue"
import { finish } from "./finish"
import { lockKeys, lockLanes, promote } from "./locks"
import { pulse } from "./pulse"
import { record } from "./record"
import { applyVerdict, settle } from "./settle"
import { clock, DROP_TYPES, TYPES } from "./shared"
import { awaitJobs, waitEndsAt } from "./wait"

const FUNCTIONS = [
  clock,
  lockKeys,
  lockLanes,
  promote,
  finish,
  merge,
  wouldCycle,
  addDependencies,
  enqueue,
  record,
  awaitJobs,
  waitEndsAt,
  applyVerdict,
  settle,
  advance,
  sources,
  room,
  claimable,
  claim,
  pulse,
  act,
]

export const INSTALL_FUNCTIONS = [TYPES, ...FUNCTIONS.map(({ source }) => source)].join(";\n")

export const DROP_FUNCTIONS = `
  drop function if exists ${FUNCTIONS.map(({ name }) => name).join(", ")};
  ${DROP_TYPES}`
