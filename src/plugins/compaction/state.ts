import * as z from 'zod'
import { defineEvent } from '../../agent/plugin-events'
import { defineSlice } from '../../agent/slice'
import type { DataOf, EventData } from '../../log/events'
import { targetOf } from './size'

export const compactionEvents = {
  'plan/compress': defineEvent({
    schema: z.object({
      cause: z.enum(['overflow', 'pressure']),
      method: z.enum(['prune', 'summary']),
      promptTokens: z.number().optional(),
      threshold: z.number().optional(),
    }),
    describe: ({ cause, promptTokens, threshold }) =>
      cause === 'overflow'
        ? 'Compacting, because the context window overflowed'
        : `Compacting, because ${promptTokens} prompt tokens are over the threshold of ${threshold}`,
    mark: {
      title: 'Compaction',
      tone: 'warn',
      meaning:
        'The messages must shrink. The oldest long results are pruned first. If that is not enough, the oldest steps are summarised.',
    },
  }),
  /** A summary was of no use. The next may take `maxGroups` groups; at 0 there is no next. */
  'compaction/discard': defineEvent({
    schema: z.object({ problem: z.string(), maxGroups: z.int() }),
    describe: ({ problem }) => `Discarded a summary: ${problem}`,
    mark: {
      title: 'Summary discarded',
      tone: 'warn',
      meaning: 'The summary would not have helped, so the messages stay as they were.',
    },
  }),
}

declare module '../../log/events' {
  interface EventData extends DataOf<typeof compactionEvents> {}
}

export interface Compaction {
  readonly reason: Omit<EventData['plan/compress'], 'method'>
  /** The size, in characters, to which it shrinks the request. */
  readonly target: number
}

interface CompactionState {
  /** The provider's count for the last main request, until a replacement outdates it. */
  promptTokens: number | undefined
  /** The surface generation at which the last main request was sent. */
  sentGeneration: number
  turnStart: number
  maxGroups: number
  /** The one under way. It ends with a summary or an edit, or when the loop goes on. */
  compaction: Compaction | undefined
  /** The summary that was asked for, of the first `length` messages. */
  summary: { readonly length: number; reply?: EventData['request/reply'] } | undefined
}

export const compactionSlice = defineSlice<CompactionState>(
  () => ({
    promptTokens: undefined,
    sentGeneration: 0,
    turnStart: 0,
    maxGroups: Infinity,
    compaction: undefined,
    summary: undefined,
  }),
  (slice, { type, data }, state) => {
    switch (type) {
      case 'turn/start':
        slice.turnStart = state.surface.nextId
        slice.maxGroups = Infinity
        slice.compaction = undefined
        slice.summary = undefined
        break
      case 'step/start':
      case 'request/retry':
        if (!state.turn?.sideRequest) slice.compaction = undefined
        break
      case 'request/start':
        if (data.purpose !== 'main') break
        slice.sentGeneration = state.surface.generation
        slice.maxGroups = Infinity
        break
      case 'assistant/message':
        slice.promptTokens = data.usage?.inputTokens
        slice.compaction = undefined
        break
      case 'plan/compress':
        slice.compaction ??= { reason: data, target: targetOf(state, data) }
        break
      case 'request/open':
        if (data.purpose === 'compaction') slice.summary = { length: data.history.length }
        break
      case 'request/reply':
        if (data.purpose === 'compaction' && slice.summary) slice.summary.reply = data
        break
      case 'surface/replace':
        // An edit makes a waiting summary out of date, just as using the summary does.
        slice.promptTokens = undefined
        slice.summary = undefined
        if (data.reason !== 'prune') slice.compaction = undefined
        break
      case 'compaction/discard':
        slice.maxGroups = data.maxGroups
        slice.summary = undefined
    }
  },
)
