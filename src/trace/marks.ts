import type { EventType, LogEvent } from '../log/events'
import { isUserHook } from '../plugins/user-hooks/state'
import { describeEvent } from './describe'

export interface Mark {
  readonly title: string
  readonly tone: 'plain' | 'warn' | 'error'
  /** What it means, for the inspector. */
  readonly meaning: string
  /** Kept out of the conversation, which shows its effect instead. */
  readonly quiet?: boolean
}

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
  'plan/reject': {
    title: 'Plan refused',
    tone: 'warn',
    meaning: 'The plan could not be used. The model is told why, and gets one more try.',
  },
  'plan/decompose': {
    title: 'Plan',
    tone: 'plain',
    meaning: 'The request was split into nodes, or kept whole in simple mode.',
  },
  'plan/revise': {
    title: 'Plan revised',
    tone: 'warn',
    meaning: 'The plan changed in mid-run. Move the cursor back to see the revision before.',
  },
  'plan/answer': {
    title: 'Answer',
    tone: 'plain',
    quiet: true,
    meaning: 'The plan has been walked. One final step, with tools off, writes the answer.',
  },
  'plan/stall': {
    title: 'Stall',
    tone: 'error',
    meaning:
      'The same call kept giving the same result, so the stall guard cancelled it and told the model to give up.',
  },
  'plan/compress': {
    title: 'Compaction',
    tone: 'warn',
    meaning:
      'The messages must shrink. Long tool results are pruned first, then the oldest are summarised.',
  },
  'compaction/discard': {
    title: 'Summary discarded',
    tone: 'warn',
    meaning: 'The summary would not have helped, so the messages stay as they were.',
  },
  'round/begin': {
    title: 'Goal set',
    tone: 'plain',
    meaning: 'Each time the agent is idle, one more round is queued toward this goal.',
  },
  'round/pause': {
    title: 'Rounds paused',
    tone: 'warn',
    meaning: 'No further round starts until you resume them.',
  },
  'round/end': {
    title: 'Goal over',
    tone: 'plain',
    meaning: 'No further round follows.',
  },
  'log/masked': {
    title: 'Masked',
    tone: 'warn',
    meaning: 'Chosen strings were replaced when this log was exported.',
  },
  'replay/diverge': {
    title: 'Replay differs',
    tone: 'warn',
    meaning: 'Everything before this came from the recording. The Diff tab shows what differs.',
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
  round: {
    title: 'Fresh round',
    tone: 'plain',
    meaning: 'A Ralph round starts with no messages. The files carry over.',
  },
}

const EDITS: readonly EventType[] = ['file/write', 'step/edit', 'tool/edit']

const EDIT: Mark = {
  title: 'Edit',
  tone: 'warn',
  quiet: true,
  meaning: 'You changed this. The original stays in the log.',
}

/** How an event stands out on the timeline, if it does. */
export function markOf(event: LogEvent): Mark | undefined {
  const { type, data, input, seq } = event

  if (type === 'surface/replace')
    return Object.hasOwn(REPLACEMENTS, data.reason) ? REPLACEMENTS[data.reason] : EDIT
  if (EDITS.includes(type) || (type === 'tool/decision' && input)) return EDIT
  if (type === 'turn/end') return endingOf(event)
  if (type === 'hook/change' || type === 'hook/error') return hookMark(event)
  return seq > 0 && Object.hasOwn(MARKS, type) ? MARKS[type] : undefined
}

function endingOf({ data: { reason } }: LogEvent<'turn/end'>): Mark | undefined {
  if (reason.kind === 'completed') return undefined

  if (reason.plugin === 'limits') {
    const meaning =
      'A limit ended the turn. Raise it in the Agent panel, then ask the agent to go on.'
    return { title: 'Limit', tone: 'error', meaning }
  }
  const meaning = 'The turn ended early. Send another message, or fork at an earlier stop.'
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
