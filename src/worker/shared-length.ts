import type { Log } from '../log/log'

/** How much of a start is its session's own log, and so need not be stored again. */
export function sharedLength(log: Log, start: Log | undefined): number {
  if (!start) return 0

  const place = start.events.findIndex((event, index) => event !== log.events[index])
  return Math.min(start.events[place]?.seq ?? start.length, log.events[place]?.seq ?? log.length)
}
