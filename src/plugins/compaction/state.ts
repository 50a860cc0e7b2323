import * as z from 'zod'
import { defineEvent } from '../../agent/plugin-events'
import { defineSlice } from '../../agent/slice'
import type { DataOf, EventData } from '../../log/events'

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
        'The messages must shrink. Long tool results are pruned first, then the oldest are summarised.',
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

interface CompactionState {
  /** The provider's count for the last main request, until a replacement outdates it. */
  promptTokens: number | undefined
  /** The surface generation at which the last main request was sent. */
  sentGeneration: number
  turnStart: number
  maxGroups: number
  reply: EventData['request/reply'] | undefined
}

export const compactionSlice = defineSlice<CompactionState>(
  () => ({
    promptTokens: undefined,
    sentGeneration: 0,
    turnStart: 0,
    maxGroups: Infinity,
    reply: undefined,
  }),
  (slice, { type, data }, { surface }) => {
    switch (type) {
      case 'turn/start':
        slice.turnStart = surface.nextId
        slice.maxGroups = Infinity
        slice.reply = undefined
        break
      case 'request/start':
        if (data.purpose !== 'main') break
        slice.sentGeneration = surface.generation
        slice.maxGroups = Infinity
        break
      case 'assistant/message':
        slice.promptTokens = data.usage?.inputTokens
        break
      case 'request/reply':
        if (data.purpose === 'compaction') slice.reply = data
        break
      case 'surface/replace':
        // An edit makes a waiting summary out of date, just as using the summary does.
        slice.promptTokens = undefined
        slice.reply = undefined
        break
      case 'compaction/discard':
        slice.maxGroups = data.maxGroups
        slice.reply = undefined
    }
  },
)
