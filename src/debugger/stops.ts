import { next } from '../agent/next'
import type { Plugin } from '../agent/plugin'
import { batchOf, type State } from '../agent/state'

/** Stops named for the action that comes next. */
const BEFORE = new Map([
  ['enter', 'before step'],
  ['send', 'before request'],
  ['check', 'before tool'],
])

/** Stops named for the action that has just ended. Plugins add their own. */
const AFTER = new Map([
  ['send', 'after response'],
  ['run', 'after tool'],
  ['finish', 'after step'],
  ['stopping', 'turn stopping'],
])

export function stopNames(plugins: readonly Plugin[]): string[] {
  const added = plugins.flatMap((plugin) => Object.values(plugin.stops ?? {}))
  return [...new Set([...BEFORE.values(), ...AFTER.values(), 'on error', ...added])]
}

export interface Stop {
  readonly name: string
  /** The tools, side request or node that the stop is about. */
  readonly subject?: string
}

/** The named stop that `state` stands at, between two actions. Not every gap has a name. */
export function stopAt(state: State, plugins: readonly Plugin[]): Stop | undefined {
  if (!state.turn || state.turn.closing) return undefined

  const name = nameOf(state, plugins)
  return name === undefined ? undefined : { name, subject: subjectOf(name, state) }
}

export function describeStop({ name, subject }: Stop): string {
  return subject ? `${name} · ${subject}` : name
}

function nameOf(state: State, plugins: readonly Plugin[]): string | undefined {
  const last = state.lastAction?.name ?? ''
  if (state.lastAction?.endedWith === 'request/error') return 'on error'

  const fromPlugin = plugins.map((plugin) => plugin.stops?.[last]).find(Boolean)
  return fromPlugin ?? BEFORE.get(next(state, plugins)?.name ?? '') ?? AFTER.get(last)
}

function subjectOf(name: string, state: State): string | undefined {
  if (name === 'before tool') {
    return [...new Set(batchOf(state).map((call) => call.name))].join(', ')
  }
  if (name === 'after tool') {
    return state.turn?.step?.calls.findLast(({ phase }) => phase === 'answered')?.name
  }
  return state.turn?.sideRequest?.purpose ?? state.turn?.scope.label
}
