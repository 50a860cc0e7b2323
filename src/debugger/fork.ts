import { fold } from '../agent/fold'
import type { Draft } from '../log/events'
import { Log } from '../log/log'
import { controls, debugSlice } from './gate'
import { standardPlugins } from './history'
import { stopAt } from './stops'

/** A new log that starts with the first `length` events of `parent`, paused if a turn is open. */
export function forkLog(parent: Log, length: number, time: number): Log {
  const log = new Log(parent.entries(0, length))
  const draft = openingEvent(log)

  if (draft) log.add({ ...draft, seq: log.length, time, input: true })
  return log
}

function openingEvent(log: Log): Draft | undefined {
  const state = fold(log.events, standardPlugins)
  const { pausedAt, armed } = debugSlice.of(state)

  if (pausedAt) return undefined
  if (!state.turn) return armed && controls.continue
  return { type: 'debug/pause', data: stopAt(state, standardPlugins) ?? { name: 'at the fork' } }
}
