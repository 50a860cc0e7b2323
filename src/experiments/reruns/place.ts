import type { State } from '../../agent/state'
import { countBefore, type Log } from '../../log/log'

/** The parts of a step, in their order. */
export const PHASE = { request: 0, calls: 1, after: 2 }

const BORDERS: readonly string[] = ['step/end', 'turn/start', 'turn/end']

/**
 * How far a session has come, in terms that also fit a run of it that goes another way. `done` counts
 * the calls that have begun, or after a step or a turn the actions since.
 */
export interface Place {
  readonly turn: number
  /** Within the turn. After the turn, it is infinite. */
  readonly step: number
  readonly phase: number
  readonly done: number
}

export function afterTurn(turn: number, done = 0): Place {
  return { turn, step: Infinity, phase: PHASE.after, done }
}

export function comparePlaces(a: Place, b: Place): number {
  // Infinity minus itself is NaN, which passes the comparison on as 0 does.
  return a.turn - b.turn || a.step - b.step || a.phase - b.phase || a.done - b.done
}

/** The place of `state`, which is that of `log` at `length`. An action that is under way counts as done. */
export function placeOf({ turn, turns }: State, log: Log, length = log.length): Place {
  if (!turn) return afterTurn(turns, latestActions(log, length))

  const { step, sideRequest } = turn
  const within = { turn: turns, step: turn.steps }

  if (!step) {
    const underWay = sideRequest?.phase === 'sending' ? 1 : 0
    return { ...within, phase: PHASE.after, done: latestActions(log, length) + underWay }
  }
  if (step.request && step.request.phase !== 'sending')
    return { ...within, phase: PHASE.request, done: 0 }

  const begun = step.calls.filter(({ phase }) => phase === 'started' || phase === 'answered')
  return { ...within, phase: PHASE.calls, done: begun.length }
}

/** How many actions there have been since a step ended, or a turn began or ended. */
function latestActions({ events }: Log, length: number): number {
  let actions = 0

  for (let index = countBefore(events, length) - 1; index >= 0; index--) {
    const event = events[index]
    if (!event || BORDERS.includes(event.type)) break
    if (event.end) actions++
  }
  return actions
}
