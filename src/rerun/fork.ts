import { fold } from '../agent/fold'
import type { State } from '../agent/state'
import { type Edit, editEvent } from '../debugger/edits'
import { takenAlong } from '../debugger/imported'
import { standardPlugins } from '../debugger/standard-plugins'
import { controls, debugSlice, setBreakpoints } from '../debugger/state'
import { stopAt } from '../debugger/stops'
import type { Draft } from '../log/events'
import { Log } from '../log/log'

/** A new log that starts with the first `length` events of `parent`, paused if a turn is open. */
export function forkLog(parent: Log, length: number, time: number, edit?: Edit): Log {
  const log = new Log(parent.entries(0, length))
  const state = fold(log.events, standardPlugins)

  for (const draft of [
    ...takenAlong(parent, length),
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
