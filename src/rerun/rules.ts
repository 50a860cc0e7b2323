import { openRequest } from '../agent/state'
import { canonicalJson, sameJson } from '../lib/json'
import { type EventType, isNote, type LogEvent } from '../log/events'
import type { Rules } from './player'
import { draftOf } from './tape'

/** Notes on how a request was put together or a hook ran. Another agent may log others and still send the same. */
const REMARKS: readonly EventType[] = [
  'request/header',
  'hook/change',
  'hook/console',
  'hook/memory',
]

/** The recorded agent must log the same events. */
export const SAME_AGENT: Rules = {
  inputFor: (input) =>
    input.type.startsWith('debug/') || isNote(input) ? undefined : draftOf(input),
  agrees: isSameEvent,
  isOptional: () => false,
}

/** A changed agent must take the same actions, and send the same bodies. */
export const CHANGED_AGENT: Rules = {
  inputFor(input, state) {
    if (input.type === 'replay/diverge') return undefined
    if (input.type !== 'session/config') return SAME_AGENT.inputFor(input, state)

    // The recorded change is left out. It also had an open request prepared again, and an empty change does that too.
    return openRequest(state) && { type: 'session/config', data: { changes: {} } }
  },

  agrees(recorded, replayed) {
    if (recorded.type === 'request/start') return isSameEvent(recorded, replayed)
    return recorded.type === replayed.type
  },

  isOptional: ({ type }) => REMARKS.includes(type),
}

/** An event without what depends on its place in a log. */
export function shapeOf({ type, data }: LogEvent): string {
  const chunks = 'sourceEventSeqs' in data ? { sourceEventSeqs: data.sourceEventSeqs?.length } : {}
  return canonicalJson({ type, data: { ...data, ...chunks } }, 2) ?? ''
}

function isSameEvent(a: LogEvent, b: LogEvent): boolean {
  return (a.type === b.type && sameJson(a.data, b.data)) || shapeOf(a) === shapeOf(b)
}
