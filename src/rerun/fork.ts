import { fold } from '../agent/fold'
import type { State } from '../agent/state'
import { type Edit, editEvent } from '../debugger/edits'
import { sourceOf } from '../debugger/imported'
import { standardPlugins } from '../debugger/standard-plugins'
import { controls, debugSlice, setBreakpoints } from '../debugger/state'
import { stopAt } from '../debugger/stops'
import type { Draft, LogEvent } from '../log/events'
import { Log } from '../log/log'
import { recordedCalls } from '../trace/calls'
import { Trace } from '../trace/trace'

/** A new log that starts with the first `length` events of `parent`, paused if a turn is open. */
export function forkLog(parent: Log, length: number, time: number, edit?: Edit): Log {
  const log = new Log(parent.entries(0, length))
  const state = fold(log.events, standardPlugins)

  for (const draft of [
    ...carriedFromImport(parent, length),
    openingEvent(state),
    laterBreakpoints(parent, length),
    edit && editEvent(state, edit),
  ]) {
    if (draft) log.add({ ...draft, seq: log.length, time, input: true })
  }
  return log
}

function openingEvent(state: State): Draft | undefined {
  const { pausedAt, armed, until } = debugSlice.of(state)

  if (pausedAt) return undefined
  if (!state.turn) return armed || until ? controls.continue : undefined
  return { type: 'debug/pause', data: stopAt(state, standardPlugins) ?? { name: 'at the fork' } }
}

/** The breakpoints on screen are the parent's latest, wherever the cursor is. */
function laterBreakpoints(parent: Log, length: number): Draft | undefined {
  const latest = parent.events.findLast((event) => event.type === 'debug/breakpoints')
  return latest && latest.seq >= length ? setBreakpoints(latest.data.list) : undefined
}

/**
 * What a fork inside a recording takes from later in its parent: the calls to come, and the
 * connection, prompt and tools that the user has supplied.
 */
function carriedFromImport(parent: Log, length: number): Draft[] {
  const left = parent.events.find(
    (event): event is LogEvent<'import/calls'> => event.type === 'import/calls',
  )
  const end = left?.seq ?? sourceOf(parent)?.until ?? 0
  if (length > end || (length === end && !left)) return []

  const calls = [...recordedCalls(new Trace(parent), length, end), ...(left?.data.calls ?? [])]
  const supplied = parent
    .eventsIn(end, Infinity)
    .flatMap(({ type, data }) => (type === 'session/config' ? data.changes : []))
  const changes = Object.assign({}, ...supplied)

  return [
    { type: 'import/calls', data: { calls } },
    ...(supplied.length > 0 ? [{ type: 'session/config', data: { changes } } as const] : []),
  ]
}
