import { stringifyJson } from '../../../lib/json'
import { memoize } from '../../../lib/memoize'
import type { LogEvent } from '../../../log/events'
import { describeEvent } from '../../../trace/describe'
import { markOf } from '../../../trace/marks'
import type { Line } from '../../../trace/trace'

type Filter = (event: LogEvent) => boolean

const ofType =
  (pattern: RegExp): Filter =>
  ({ type }) =>
    pattern.test(type)

export const FILTERS = new Map<string, Filter | undefined>([
  ['All', undefined],
  ['Messages', ofType(/\/message$|^surface/)],
  ['Requests', ofType(/^request|^assistant/)],
  ['Tools', ofType(/^tool|^approval/)],
  ['Plan', ofType(/^plan|^round/)],
  ['Hooks', ofType(/^hook/)],
  ['Input', ({ input }) => input === true],
  ['Problems', isProblem],
])

function isProblem(event: LogEvent): boolean {
  if (event.type === 'tool/result') return event.data.isError
  return event.type === 'request/error' || markOf(event)?.tone === 'error'
}

const textOf = memoize((event: LogEvent) =>
  `${event.type} ${describeEvent(event)} ${stringifyJson(event.data)}`.toLowerCase(),
)

/** Chunks are left out of any search: the message that they add up to holds their text. */
export function findLines(
  lines: readonly Line[],
  filterName: string,
  query: string,
): readonly Line[] {
  const filter = FILTERS.get(filterName)
  const wanted = query.trim().toLowerCase()
  if (!filter && !wanted) return lines

  return lines.filter(
    ({ event }) =>
      event && (filter?.(event) ?? true) && (!wanted || textOf(event).includes(wanted)),
  )
}
