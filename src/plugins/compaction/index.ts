import type { Action, CoreActionName, Plugin } from '../../agent/plugin'
import { fillPrompt } from '../../agent/prompt'
import { openSideRequest } from '../../agent/request'
import type { State } from '../../agent/state'
import { hasJustLeftScope } from '../../agent/state'
import type { Draft, EventData } from '../../log/events'
import { type Message, pluginMessage, textOf } from '../../log/message'
import { compactionForm, compactionSchema, compactionSettingsOf } from './settings'
import { type Cut, cutOldest, pruneResults, sizeOf } from './shrink'
import { compactionEvents, compactionSlice } from './state'

type Cause = EventData['plan/compress']['cause']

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
    const { reply, turnStart, maxGroups } = compactionSlice.of(state)
    const cause = causeOf(state, core)
    if (!state.turn || !(reply || cause)) return undefined

    const { items } = state.surface
    const cut = cutOldest(items, turnStart, maxGroups)
    if (reply && cut) return { name: 'compact', perform: () => [applySummary(reply, cut)] }
    if (!cause) return undefined

    const pruned = pruneResults(items, compactionSettingsOf(state).maxResultChars)
    if (pruned.length > 0) {
      return { name: 'prune', perform: () => [compress(state, cause, 'prune'), ...pruned] }
    }
    return cut && askForSummary(cut, cause)
  },
} satisfies Plugin

function causeOf(state: State, core: CoreActionName | undefined): Cause | undefined {
  if (!compactionSettingsOf(state).enabled) return undefined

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

function compress(state: State, cause: Cause, method: 'prune' | 'summary'): Draft {
  const { promptTokens } = compactionSlice.of(state)
  const data = { cause, method, promptTokens, threshold: thresholdOf(state) }
  return { type: 'plan/compress', data }
}

function askForSummary({ items }: Cut, cause: Cause): Action {
  return {
    name: 'ask for compaction',

    perform(context) {
      const { state } = context
      const text = fillPrompt(compactionSettingsOf(state).prompt, state)

      return [
        compress(state, cause, 'summary'),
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

function applySummary({ message, error }: EventData['request/reply'], cut: Cut): Draft {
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
