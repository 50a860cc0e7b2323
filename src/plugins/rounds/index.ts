import * as z from 'zod'
import { addInput, wakes } from '../../agent/inbox'
import type { Plugin } from '../../agent/plugin'
import { fillPrompt } from '../../agent/prompt'
import type { State } from '../../agent/state'
import { defineTool, success } from '../../agent/tool'
import { messageOf } from '../../lib/errors'
import type { Draft } from '../../log/events'
import type { Message } from '../../log/message'
import { roundsForm, roundsSchema, roundsSettingsOf } from './settings'
import { duePolicy, type Policy, roundsEvents, roundsSlice } from './state'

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

  tools(state) {
    // The model can report only on a goal that it has been told of.
    const { current, inRound } = roundsSlice.of(state)
    return current && (inRound || current.spent > 0) ? [reportGoal] : []
  },

  nextAction(state, core) {
    const policy = core ? undefined : duePolicy(roundsSlice.of(state))
    return policy && { name: 'round', perform: () => nextRound(state, policy) }
  },

  openingEvents(state) {
    return duePolicy(roundsSlice.of(state)) ? [{ type: 'round/pause', data: {} }] : []
  },
} satisfies Plugin

function nextRound(state: State, policy: Policy): Draft[] {
  const { maxRounds } = roundsSettingsOf(state)
  const round = policy.spent + 1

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

/** Input stays if its turn was cut short, since no handoff can be trusted to carry it. */
function clearSurface(state: State): Draft[] {
  const { items } = state.surface
  const { unsettledFrom } = roundsSlice.of(state)
  const [first, last] = [items[0]?.id, items.at(-1)?.id]
  if (first === undefined || last === undefined) return []

  const messages = items
    .filter(({ id, message }) => id >= unsettledFrom && isInput(message))
    .map(({ id, message }) => ({ id, message }))
  return [{ type: 'surface/replace', data: { first, last, messages, reason: 'round' } }]
}

function isInput(message: Message): boolean {
  if (message.role !== 'user') return false
  return message.source.via !== undefined && message.source.plugin !== 'rounds'
}
