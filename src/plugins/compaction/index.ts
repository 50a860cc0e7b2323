import type { Action, CoreActionName, Plugin } from '../../agent/plugin'
import { fillPrompt } from '../../agent/prompt'
import { openSideRequest } from '../../agent/request'
import type { State } from '../../agent/state'
import { hasJustLeftScope } from '../../agent/state'
import type { Draft, EventData } from '../../log/events'
import { type Message, pluginMessage, textOf } from '../../log/message'
import { compactionForm, compactionSchema, compactionSettingsOf } from './settings'
import { type Cut, cutOf, cutOldest, pruneLongest, pruneResults, wordForWord } from './shrink'
import { overflowAlone, requestSize, sizeOf, splitAtUnseen, targetOf } from './size'
import { type Compaction, compactionEvents, compactionSlice } from './state'

type Reason = Compaction['reason']

/** Shrinks the surface when it overflows the model's context window, or comes close. */
export const compactionPlugin = {
  name: 'compaction',
  events: compactionEvents,
  settings: { compaction: compactionSchema },
  form: compactionForm,
  slice: compactionSlice,
  stops: { prune: 'on compaction', compact: 'on compaction' },

  hooks: {
    'agent/request-error'({ error, purpose }, next, { state }) {
      const overflowed = error.kind === 'overflow' && purpose === 'main'
      return overflowed && hasShrunk(state) ? { kind: 'retry' } : next()
    },
  },

  nextAction(state, core) {
    const { summary } = compactionSlice.of(state)
    if (!state.turn) return undefined

    if (summary?.reply) {
      const { length, reply } = summary
      return { name: 'compact', perform: () => [applySummary(state, length, reply)] }
    }
    if (!compactionSettingsOf(state).enabled) return undefined

    const compaction = compactionSlice.of(state).compaction ?? dueCompaction(state, core)
    return compaction && shrink(state, compaction)
  },
} satisfies Plugin

/** What the model has seen goes first, oldest first: long results, and then whole steps. */
function shrink(state: State, { reason, target }: Compaction): Action | undefined {
  const { turnStart, maxGroups } = compactionSlice.of(state)
  const { maxResultChars } = compactionSettingsOf(state)
  const { items } = state.surface
  const { seen, unseen } = splitAtUnseen(items)

  const isStuck = reason.cause === 'overflow' && !hasShrunk(state)
  const lastResort = isStuck ? prune(reason, pruneLongest(unseen, maxResultChars)) : undefined
  if (lastResort && overflowAlone(state, unseen)) return lastResort

  const excess = requestSize(state, items) - target
  if (excess <= 0) return undefined

  const cut = cutOldest(seen, wordForWord(items, turnStart), { excess, maxGroups })
  return (
    prune(reason, pruneResults(seen, maxResultChars, excess)) ??
    (cut ? askForSummary(reason, cut) : lastResort)
  )
}

function dueCompaction(state: State, core: CoreActionName | undefined): Compaction | undefined {
  const cause = causeOf(state, core)
  if (!cause) return undefined

  const { promptTokens } = compactionSlice.of(state)
  const reason = { cause, promptTokens, threshold: thresholdOf(state) }
  return { reason, target: targetOf(state, reason) }
}

function causeOf(state: State, core: CoreActionName | undefined): Reason['cause'] | undefined {
  if (core === 'recover') {
    const overflowed = state.turn?.step?.request?.failures.at(-1)?.kind === 'overflow'
    return overflowed && !hasShrunk(state) ? 'overflow' : undefined
  }

  const isChecked = core === 'enter' || hasJustLeftScope(state)
  const { promptTokens = 0 } = compactionSlice.of(state)
  return isChecked && promptTokens > (thresholdOf(state) ?? Infinity) ? 'pressure' : undefined
}

function thresholdOf(state: State): number | undefined {
  const { contextWindow } = state.config.model
  return contextWindow && Math.floor(contextWindow * compactionSettingsOf(state).threshold)
}

function hasShrunk(state: State): boolean {
  return state.surface.generation > compactionSlice.of(state).sentGeneration
}

function compress(reason: Reason, method: 'prune' | 'summary'): Draft {
  return { type: 'plan/compress', data: { ...reason, method } }
}

function prune(reason: Reason, pruned: Draft[]): Action | undefined {
  if (pruned.length === 0) return undefined
  return { name: 'prune', perform: () => [compress(reason, 'prune'), ...pruned] }
}

function askForSummary(reason: Reason, { items }: Cut): Action {
  return {
    name: 'ask for compaction',

    perform(context) {
      const { state } = context
      const text = fillPrompt(compactionSettingsOf(state).prompt, state)

      return [
        compress(reason, 'summary'),
        openSideRequest(context, {
          purpose: 'compaction',
          system: '',
          history: items.map(({ id }) => id),
          messages: [{ role: 'user', ...pluginMessage('compaction', 'summarise', text) }],
        }),
      ]
    },
  }
}

function applySummary(
  state: State,
  length: number,
  { message, error }: EventData['request/reply'],
): Draft {
  const { items } = state.surface
  const kept = wordForWord(items, compactionSlice.of(state).turnStart)
  const cut = cutOf(items.slice(0, length), kept)

  if (error?.kind === 'overflow') {
    return discard('the request for it overflowed too', Math.floor(cut.groups / 2))
  }
  if (error) return discard(error.message)

  const text = textOf(message?.content ?? []).trim()
  const summary: Message = {
    role: 'user',
    ...pluginMessage('compaction', 'summary', `[summary of earlier messages]\n${text}`),
  }
  if (text === '') return discard('it was empty')
  if (sizeOf(summary) >= cut.size) return discard('it was no shorter than what it sums up')

  const [first, last] = [cut.items[0]?.id ?? 0, cut.items.at(-1)?.id ?? 0]
  const messages = [...cut.kept.map(({ id, message }) => ({ id, message })), { message: summary }]
  return { type: 'surface/replace', data: { first, last, messages, reason: 'summary' } }
}

function discard(problem: string, maxGroups = 0): Draft {
  return { type: 'compaction/discard', data: { problem, maxGroups } }
}
