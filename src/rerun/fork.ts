import { fold } from '../agent/fold'
import type { State } from '../agent/state'
import { type Edit, editEvents } from '../debugger/edits'
import { sourceOf } from '../debugger/imported'
import { standardPlugins } from '../debugger/standard-plugins'
import { controls, debugSlice, setBreakpoints } from '../debugger/state'
import { stopAt } from '../debugger/stops'
import { sameJson } from '../lib/json'
import { type Config, type Draft, isNote, type LogEvent } from '../log/events'
import { Log } from '../log/log'
import { recordedCalls } from '../trace/calls'
import { setNote } from '../trace/notes'
import { isOver } from '../trace/span'
import { Trace } from '../trace/trace'

export interface ForkChanges {
  readonly edit?: Edit
  /** The fork gets the agent as its parent has it now, and not as it was at the fork. */
  readonly withLatestAgent?: boolean
}

/** A new log that starts with the first `length` events of `parent`, paused if a turn is open. */
export function forkLog(
  parent: Log,
  length: number,
  time: number,
  { edit, withLatestAgent }: ForkChanges = {},
): Log {
  const log = new Log(parent.entries(0, length))
  const state = fold(log.events, standardPlugins)

  for (const draft of [
    ...carriedFromImport(parent, length),
    openingEvent(state),
    laterBreakpoints(parent, length),
    ...laterNotes(parent, length),
    ...(withLatestAgent ? configured(laterChanges(parent, length)) : []),
    ...(edit ? editEvents(state, edit) : []),
  ]) {
    if (draft) log.add({ ...draft, seq: log.length, time, input: true })
  }
  return log
}

/** What a fork that begins at `state` logs first, so that nothing runs by itself. */
export function openingEvent(state: State): Draft | undefined {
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

/** A fork has its parent's latest notes on all that was over when it began. What it runs again gets no new note. */
function laterNotes(parent: Log, length: number): Draft[] {
  const later = parent.eventsIn(length, Infinity).filter(isNote)
  if (later.length === 0) return []

  const trace = new Trace(parent)
  const changed = new Set(later.flatMap(({ seq }) => trace.ownerOf(seq) ?? []))

  return [...changed]
    .filter((span) => isOver(span, length))
    .map((span) => setNote(trace, span, span.note?.data.text ?? ''))
}

/** The settings that were changed after `length`, and that a fork from there would lack. */
export function laterChanges(parent: Log, length: number): Partial<Config> {
  if (recordingEnd(parent, length) !== undefined) return {}

  const then = changesIn(parent.eventsIn(0, length))
  const since = Object.entries(changesIn(parent.eventsIn(length, Infinity)))
  return Object.fromEntries(since.filter(([key, value]) => !sameJson(then[key], value)))
}

function changesIn(events: readonly LogEvent[]): Partial<Config> {
  const changes = events.flatMap(({ type, data }) =>
    type === 'session/config' ? data.changes : [],
  )
  return Object.assign({}, ...changes)
}

export function leavingEvent(parent: Log): LogEvent<'import/calls'> | undefined {
  return parent.events.find(
    (event): event is LogEvent<'import/calls'> => event.type === 'import/calls',
  )
}

/** Where the part of a log ends that another tool's loop made. It is 0 for a log of our own. */
export function foreignEndOf(log: Log): number {
  return leavingEvent(log)?.seq ?? sourceOf(log)?.until ?? 0
}

/** Where the imported part of a log ends, if a fork at `length` starts inside that part. */
function recordingEnd(parent: Log, length: number): number | undefined {
  const end = foreignEndOf(parent)
  return length < end || (length === end && leavingEvent(parent)) ? end : undefined
}

/**
 * What a fork inside a recording takes from later in its parent: the calls to come, and the
 * connection, prompt and tools that the user has supplied.
 */
function carriedFromImport(parent: Log, length: number): Draft[] {
  const end = recordingEnd(parent, length)
  if (end === undefined) return []

  const calls = [
    ...recordedCalls(new Trace(parent), length, end),
    ...(leavingEvent(parent)?.data.calls ?? []),
  ]
  const changes = changesIn(parent.eventsIn(end, Infinity))

  return [{ type: 'import/calls', data: { calls } }, ...configured(changes)]
}

/** The input that makes changes to the agent, if there are any. */
function configured(changes: Partial<Config>): Draft[] {
  return Object.keys(changes).length > 0 ? [{ type: 'session/config', data: { changes } }] : []
}
