import type { Mark } from '../agent/plugin-events'
import { CUT_SHORT } from '../debugger/imported'
import { pluginEvents } from '../debugger/standard-plugins'
import type { EventType, LogEvent } from '../log/events'
import { isUserHook } from '../plugins/user-hooks/state'
import { describeEvent } from './describe'

const MARKS: Partial<Record<EventType, Mark>> = {
  'session/config': {
    title: 'Agent changed',
    tone: 'plain',
    quiet: true,
    meaning: 'The change applies from the next request.',
  },
  'request/retry': {
    title: 'Retry',
    tone: 'warn',
    meaning: 'The request failed and is sent again. The model never sees the failed attempt.',
  },
}

const REPLACEMENTS: Record<string, Mark> = {
  prune: {
    title: 'Pruned',
    tone: 'warn',
    meaning: 'The model now sees only the head and tail of this result.',
  },
  summary: {
    title: 'Summarised',
    tone: 'warn',
    meaning: 'The model now sees a summary in place of these messages.',
  },
  rewind: {
    title: 'Rewound',
    tone: 'warn',
    meaning: 'The user went back, and the model no longer saw these messages.',
  },
  rewritten: {
    title: 'Rewritten',
    tone: 'warn',
    meaning: 'The next request had other messages in place of these. The log does not say why.',
  },
  supplied: {
    title: 'Earlier messages',
    tone: 'plain',
    meaning: 'The request came with these messages, which no request of this run had made.',
  },
  history: {
    title: 'History',
    tone: 'plain',
    meaning: 'The case gave the model these earlier messages. They are no steps of this run.',
  },
  round: {
    title: 'Fresh round',
    tone: 'plain',
    meaning: 'A Ralph round starts afresh. Files carry over, and input whose turn was cut short.',
  },
}

export const EDIT_MARK: Mark = {
  title: 'Edit',
  tone: 'warn',
  quiet: true,
  meaning: 'You changed this. The original stays in the log.',
}

/** How an event stands out on the timeline, if its type alone makes it do so. */
export function markOf(event: LogEvent): Mark | undefined {
  const { type, data, seq } = event

  if (type === 'surface/replace')
    return Object.hasOwn(REPLACEMENTS, data.reason) ? REPLACEMENTS[data.reason] : undefined
  if (type === 'turn/end') return endingOf(event)
  if (type === 'hook/change' || type === 'hook/error') return hookMark(event)
  if (type === 'session/config' && (seq === 0 || Object.keys(data.changes).length === 0))
    return undefined

  return Object.hasOwn(MARKS, type) ? MARKS[type] : pluginEvents.get(type)?.mark
}

function endingOf({ data: { reason } }: LogEvent<'turn/end'>): Mark | undefined {
  if (reason.kind === 'completed') return undefined

  if (reason.plugin === 'limits') {
    const meaning =
      'A limit ended the turn. Raise it in the Agent panel, then ask the agent to go on.'
    return { title: 'Limit', tone: 'error', meaning }
  }
  if (reason.message === CUT_SHORT.message) {
    const meaning = 'The imported log does not say how this turn ended.'
    return { title: 'End of the recording', tone: 'warn', meaning }
  }
  const meaning = 'The turn ended early. To try again, step back and continue from there.'
  return {
    title: `Turn ended: ${reason.kind}`,
    tone: reason.kind === 'error' ? 'error' : 'warn',
    meaning,
  }
}

function hookMark(event: LogEvent<'hook/change' | 'hook/error'>): Mark | undefined {
  if (!isUserHook(event.data.plugin)) return undefined

  return event.type === 'hook/change'
    ? {
        title: describeEvent(event),
        tone: 'plain',
        quiet: true,
        meaning: 'Your hook changed this. The events around it hold the values.',
      }
    : {
        title: `${event.data.plugin} failed`,
        tone: 'error',
        quiet: !event.input,
        meaning: 'Open the hook in the Agent panel to see the error at its line.',
      }
}
