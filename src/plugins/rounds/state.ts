import * as z from 'zod'
import { defineEvent } from '../../agent/plugin-events'
import { defineSlice } from '../../agent/slice'
import type { DataOf, Draft, LogEvent } from '../../log/events'
import { textOf } from '../../log/message'

export const policyKindSchema = z.enum(['goal', 'ralph'])

export const roundsEvents = {
  'round/begin': defineEvent({
    schema: z.object({ policy: policyKindSchema, goal: z.string() }),
    describe: ({ policy, goal }) => `${policy === 'goal' ? 'Goal' : 'Ralph loop'}: ${goal}`,
    mark: {
      title: 'Goal set',
      tone: 'plain',
      meaning: 'Each time the agent is idle, one more round is queued toward this goal.',
    },
  }),
  'round/start': defineEvent({
    schema: z.object({ round: z.int() }),
    describe: ({ round }) => `Round ${round}`,
  }),
  'round/pause': defineEvent({
    schema: z.object({ problem: z.string().optional() }),
    describe: ({ problem }) => `Rounds paused. ${problem ?? ''}`.trim(),
    mark: {
      title: 'Rounds paused',
      tone: 'warn',
      meaning: 'No further round starts until you resume them.',
    },
  }),
  'round/resume': defineEvent({
    schema: z.object({}),
    describe: () => 'Rounds resumed',
  }),
  'round/end': defineEvent({
    schema: z.object({
      outcome: z.enum(['complete', 'blocked', 'capped', 'dropped']),
      note: z.string(),
    }),
    describe: ({ outcome, note }) => `Goal ${outcome}. ${note}`.trim(),
    mark: {
      title: 'Goal over',
      tone: 'plain',
      meaning: 'No further round follows.',
    },
  }),
}

declare module '../../log/events' {
  interface EventData extends DataOf<typeof roundsEvents> {}
}

export type PolicyKind = z.infer<typeof policyKindSchema>

export interface Policy {
  readonly kind: PolicyKind
  readonly goal: string
  round: number
  paused: boolean
  /** The last words of the last round. */
  handoff: string
  /** The open turn is one of its rounds, not one of the user's. */
  inRound: boolean
}

export function beginRounds(policy: PolicyKind, goal: string): Draft {
  return { type: 'round/begin', data: { policy, goal } }
}

export const roundsSlice = defineSlice<{ policy: Policy | undefined }>(
  () => ({ policy: undefined }),
  (slice, event) => {
    if (event.type === 'round/begin') {
      const { policy: kind, goal } = event.data
      slice.policy = { kind, goal, round: 0, paused: false, handoff: '', inRound: false }
    } else if (event.type === 'round/end') {
      slice.policy = undefined
    } else if (slice.policy) {
      foldPolicy(slice.policy, event)
    }
  },
)

function foldPolicy(policy: Policy, { type, data }: LogEvent): void {
  switch (type) {
    case 'round/start':
      policy.round = data.round
      policy.inRound = true
      break
    case 'assistant/message':
      if (policy.inRound) policy.handoff = textOf(data.message.content).trim() || policy.handoff
      break
    case 'turn/end':
      policy.inRound = false
      policy.paused ||= data.reason.kind !== 'completed'
      break
    case 'agent/cancel':
    case 'round/pause':
      policy.paused = true
      break
    case 'round/resume':
      policy.paused = false
  }
}
