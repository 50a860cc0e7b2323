import * as z from 'zod'
import { addInput, wakes } from '../../agent/inbox'
import type { Plugin } from '../../agent/plugin'
import { fillPrompt } from '../../agent/prompt'
import type { State } from '../../agent/state'
import { defineTool, success } from '../../agent/tool'
import { messageOf } from '../../lib/errors'
import type { Draft } from '../../log/events'
import { roundsForm, roundsSchema, roundsSettingsOf } from './settings'
import { type Policy, roundsEvents, roundsSlice } from './state'

export const reportGoal = defineTool({
  name: 'report_goal',
  description: 'Report that the goal is met, or that it cannot be. No further round follows.',
  input: z.object({ status: z.enum(['complete', 'blocked']), note: z.string().optional() }),
  control: true,

  run({ status, note: text = '' }, { note }) {
    note({ type: 'round/end', data: { outcome: status, note: text } })
    return success(`The goal is recorded as ${status}.`)
  },
})

/** Queues turn after turn toward a goal, whenever the agent would otherwise be idle. */
export const roundsPlugin = {
  name: 'rounds',
  events: roundsEvents,
  settings: { rounds: roundsSchema },
  form: roundsForm,
  slice: roundsSlice,

  tools: (state) => (roundsSlice.of(state).policy ? [reportGoal] : []),

  nextAction(state, core) {
    const { policy } = roundsSlice.of(state)
    if (core || !policy || policy.paused) return undefined
    return { name: 'round', perform: () => nextRound(state, policy) }
  },

  openingEvents(state) {
    const { policy } = roundsSlice.of(state)
    return policy && !policy.paused ? [{ type: 'round/pause', data: {} }] : []
  },
} satisfies Plugin

function nextRound(state: State, policy: Policy): Draft[] {
  const { maxRounds } = roundsSettingsOf(state)
  const round = policy.round + 1

  // The user's parked turns go first.
  if (state.inbox.items.some(wakes)) return [{ type: 'inbox/wake', data: {} }]

  if (round > maxRounds) {
    const note = `Reached the limit of ${maxRounds} rounds (rounds.maxRounds).`
    return [{ type: 'round/end', data: { outcome: 'capped', note } }]
  }

  try {
    const source = { kind: 'plugin', plugin: 'rounds', label: `round ${round}` } as const
    return [
      { type: 'round/start', data: { round } },
      ...(policy.kind === 'ralph' ? clearSurface(state) : []),
      addInput('followup', roundPrompt(state, policy, round), source),
    ]
  } catch (error) {
    // No turn is open that could end with this error.
    return [{ type: 'round/pause', data: { problem: messageOf(error) } }]
  }
}

function roundPrompt(state: State, { kind, goal, handoff }: Policy, round: number): string {
  const { goalPrompt, ralphPrompt, maxRounds, maxHandoffChars } = roundsSettingsOf(state)

  return fillPrompt(kind === 'goal' ? goalPrompt : ralphPrompt, state, {
    goal,
    round: String(round),
    maxRounds: String(maxRounds),
    handoff: handoff.slice(0, maxHandoffChars).toWellFormed() || 'None.',
  })
}

function clearSurface({ surface: { items } }: State): Draft[] {
  const [first, last] = [items[0]?.id, items.at(-1)?.id]
  if (first === undefined || last === undefined) return []
  return [{ type: 'surface/replace', data: { first, last, messages: [], reason: 'round' } }]
}
