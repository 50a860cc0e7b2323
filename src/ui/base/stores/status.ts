import { next } from '../../../agent/next'
import { heldCalls, type State } from '../../../agent/state'
import { standardPlugins } from '../../../debugger/standard-plugins'
import { debugSlice } from '../../../debugger/state'
import { describeStop } from '../../../debugger/stops'

import { isPast, stopBy } from './cursor'
import type { View } from './session'

export interface Status {
  /** `asking` is a pause that only an approval or a typed result ends. */
  readonly kind: 'idle' | 'running' | 'paused' | 'asking'
  readonly text: string
}

/** `steps` is how many the session has begun, for the text of a run. */
export function statusOf(state: State, steps = 0): Status {
  const { pausedAt, armed } = debugSlice.of(state)
  if (pausedAt) return { kind: 'paused', text: `Paused ${describeStop(pausedAt)}` }

  const [asking] = heldCalls(state)
  const awaited = asking?.decision?.kind === 'ask' ? 'approval' : 'your result'
  if (asking) return { kind: 'asking', text: `Paused for ${awaited} · ${asking.name}` }

  if (!state.turn && !next(state, standardPlugins)) {
    return { kind: 'idle', text: armed ? 'Idle · the next turn will pause' : 'Idle' }
  }
  return { kind: 'running', text: `Running · ${armed ? 'pausing' : activityOf(state, steps)}` }
}

/** Nothing is running at the cursor, so what it shows stays put and can be edited. */
export function isHeld(view: View): boolean {
  return isPast(view) || statusOf(view.state).kind !== 'running'
}

/** Where a fork from the cursor starts: at the end of a session that rests, or else at the last stop. */
export function forkPoint(view: View): number {
  return !isPast(view) && isHeld(view) ? Infinity : (stopBy(view.trace, view.at)?.seq ?? 1)
}

function activityOf({ turn }: State, steps: number): string {
  const step = `step ${turn?.steps ? steps : steps + 1}`
  const node = turn?.scope.label
  return turn?.sideRequest?.purpose ?? (node ? `${node}, ${step}` : step)
}
