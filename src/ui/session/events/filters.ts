import { stringifyJson } from '../../../lib/json'
import { memoize } from '../../../lib/memoize'
import type { LogEvent } from '../../../log/events'
import { isFailure } from '../../../trace/failure'
import { markOf } from '../../../trace/marks'
import type { Line, Trace } from '../../../trace/trace'
import { wordsOf } from './event-words'

type Filter = (event: LogEvent) => boolean

const ofType =
  (pattern: RegExp): Filter =>
  ({ type }) =>
    pattern.test(type)

export const PROBLEMS = 'Problems'

export const FILTERS = new Map<string, Filter | undefined>([
  ['All', undefined],
  ['Messages', ofType(/\/message$|^surface/)],
  ['Requests', ofType(/^request|^assistant/)],
  ['Tools', ofType(/^tool|^approval/)],
  ['Plan', ofType(/^plan|^round/)],
  ['Hooks', ofType(/^hook/)],
  ['Input', ({ input }) => input === true],
  [PROBLEMS, isProblem],
])

/** A turn that the user stopped is no problem. */
export function isProblem(event: LogEvent): boolean {
  const { type, data } = event

  if (type === 'tool/result') return isFailure(data)
  if (type === 'request/reply') return data.error !== undefined
  if (type === 'turn/end' && !['completed', 'aborted'].includes(data.reason.kind)) return true
  return type === 'request/error' || markOf(event)?.tone === 'error'
}

const textsIn = memoize((trace: Trace) =>
  memoize((event: LogEvent) => {
    const { lead, detail } = wordsOf(event, trace.ownerOf(event.seq))
    return `${lead} ${detail} ${event.type} ${stringifyJson(event.data)}`.toLowerCase()
  }),
)

/** Chunks are left out of any search: the message that they add up to holds their text. */
export function findLines(trace: Trace, filterName: string, query: string): readonly Line[] {
  const filter = FILTERS.get(filterName)
  const wanted = query.trim().toLowerCase()
  if (!filter && !wanted) return trace.lines

  const textOf = textsIn(trace)
  return trace.lines.filter(
    ({ event }) =>
      event && (filter?.(event) ?? true) && (!wanted || textOf(event).includes(wanted)),
  )
}
