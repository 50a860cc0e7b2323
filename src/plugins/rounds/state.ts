import * as z from 'zod'
import { defineEvent } from '../../agent/plugin-events'
import { defineSlice } from '../../agent/slice'
import type { State } from '../../agent/state'
import type { DataOf, Draft, EventData, LogEvent } from '../../log/events'
import { textOf } from '../../log/message'

export const policyKindSchema = z.enum(['goal', 'ralph'])

export const roundsEvents = {
  'round/begin': defineEvent({
    schema: z.object({ policy: policyKindSchema, goal: z.string() }),
    describe: ({ policy, goal }) => `${policy === 'goal' ? 'Goal' : 'Ralph loop'}: ${goal}`,
    mark: {
      title: 'Goal set',
      tone: 'plain',
      meaning:
        'Once the goals before it are over or paused, one round after another works toward it.',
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
      /** Which goal was dropped. Goals are counted from 1. */
      id: z.int().optional(),
    }),
    describe: ({ outcome, note }) => `Goal ${outcome}. ${note}`.trim(),
    mark: {
      title: 'Goal over',
      tone: 'plain',
      meaning: 'No further round works toward this goal.',
    },
  }),
}

declare module '../../log/events' {
  interface EventData extends DataOf<typeof roundsEvents> {}
}

export type PolicyKind = z.infer<typeof policyKindSchema>

/** A goal that is not over. */
export interface Policy {
  readonly id: number
  readonly kind: PolicyKind
  readonly goal: string
  /** The latest round that was queued, or 0. */
  round: number
  /** The rounds that count toward the cap. One that ends before its first request does not. */
  spent: number
  /** The inbox id of that round's prompt. */
  promptId: number | undefined
  /** The seq of the event that paused it. */
  pausedAt: number | undefined
  /** The last words of the last round. */
  handoff: string
}

interface RoundsState {
  /** In the order in which they were sent. */
  policies: Policy[]
  nextId: number
  /** The goal that the latest round worked toward. */
  current: Policy | undefined
  /** The open turn is one of its rounds, not one of the user's. */
  inRound: boolean
  /** Messages from this surface id on have not been in a turn that ran to its end. */
  unsettledFrom: number
}

export function beginRounds(policy: PolicyKind, goal: string): Draft {
  return { type: 'round/begin', data: { policy, goal } }
}

export function dropGoal({ id }: Pick<Policy, 'id'>): Draft {
  return { type: 'round/end', data: { outcome: 'dropped', note: '', id } }
}

export const roundsSlice = defineSlice<RoundsState>(
  () => ({ policies: [], nextId: 1, current: undefined, inRound: false, unsettledFrom: 0 }),
  (slice, event, state) => {
    foldGoals(slice, event, state)
    if (slice.current && slice.inRound) foldRound(slice.current, event)
    foldTurns(slice, event, state)
  },
)

/** The goal that the next round works toward. One that is under way goes before those that wait. */
export function duePolicy({ current, policies }: RoundsState): Policy | undefined {
  return [current, ...policies].find((policy) => policy && !isPaused(policy))
}

/** The goals that a resume sets going: those paused last, and not one that was stopped and passed over. */
export function resumable({ policies }: RoundsState): Policy[] {
  const latest = Math.max(...policies.map(({ pausedAt }) => pausedAt ?? -1))
  return policies.filter(({ pausedAt }) => pausedAt === latest)
}

export function isPaused({ pausedAt }: Policy): boolean {
  return pausedAt !== undefined
}

function foldGoals(slice: RoundsState, { type, data, seq }: LogEvent, { inbox }: State): void {
  switch (type) {
    case 'round/begin':
      slice.policies.push(newPolicy(slice.nextId++, data))
      break
    case 'round/start': {
      const policy = duePolicy(slice)
      if (policy) Object.assign(policy, { round: data.round, promptId: inbox.nextId })
      break
    }
    case 'round/end': {
      const ended = endedBy(slice, data)
      slice.policies = slice.policies.filter((policy) => policy !== ended)
      if (slice.current === ended) slice.current = undefined
      break
    }
    case 'agent/cancel':
    case 'round/pause':
      pause(slice, seq)
      break
    case 'round/resume':
      for (const policy of resumable(slice)) policy.pausedAt = undefined
  }
}

function foldTurns(slice: RoundsState, { type, data, seq }: LogEvent, state: State): void {
  switch (type) {
    case 'turn/start': {
      const queued = state.inbox.items.find(({ kind }) => kind === 'followup')
      const policy = queued && slice.policies.find(({ promptId }) => promptId === queued.id)
      slice.current = policy ?? slice.current
      slice.inRound = policy !== undefined
      break
    }
    case 'turn/stopping':
      slice.unsettledFrom = state.surface.nextId
      break
    case 'turn/end':
      slice.inRound = false
      if (data.reason.kind !== 'completed') pause(slice, seq)
  }
}

function foldRound(policy: Policy, { type, data }: LogEvent): void {
  const isSent = type === 'request/start' && data.purpose === 'main'
  const isCompleted = type === 'turn/end' && data.reason.kind === 'completed'
  if (isSent || isCompleted) policy.spent = policy.round

  if (type === 'assistant/message') {
    policy.handoff = textOf(data.message.content).trim() || policy.handoff
  }
}

function endedBy(slice: RoundsState, { outcome, id }: EventData['round/end']): Policy | undefined {
  if (outcome === 'capped') return duePolicy(slice)
  if (outcome !== 'dropped') return slice.current
  return slice.policies.findLast((policy) => id === undefined || policy.id === id)
}

function pause({ policies }: RoundsState, seq: number): void {
  for (const policy of policies) policy.pausedAt ??= seq
}

function newPolicy(id: number, { policy: kind, goal }: EventData['round/begin']): Policy {
  return {
    id,
    kind,
    goal,
    round: 0,
    spent: 0,
    promptId: undefined,
    pausedAt: undefined,
    handoff: '',
  }
}
