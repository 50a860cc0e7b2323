import { fold } from '../../agent/fold'
import { standardPlugins } from '../../debugger/standard-plugins'
import { lacksConnection, sourceOf } from '../../debugger/imported'
import { configure } from '../../formats/agent-file'
import type { Draft, LogEvent } from '../../log/events'
import type { Log } from '../../log/log'
import { draftOf } from '../../rerun/tape'
import type { Settings } from '../overlay'

/** The settings that the user supplied to make an imported log run. They are no change to compare. */
export function suppliedBy(event: LogEvent, log: Log): Settings {
  const lacks = sourceOf(log)?.lacks
  if (event.type !== 'session/config' || !lacks) return {}

  const earlier = log.eventsIn(1, event.seq)
  const { changes } = event.data
  // A fork takes along all that was set in its parent, right after it leaves the recording.
  if (earlier.at(-1)?.type === 'import/calls') return changes

  const state = fold(log.eventsIn(0, event.seq), standardPlugins)
  const hasOwnTools = earlier.some(
    ({ type, data }) => type === 'session/config' && data.changes.tools,
  )
  const isLacking: Record<string, boolean> = {
    model: lacksConnection(state),
    system: state.config.system === '' && lacks.includes('the system prompt'),
    tools: !hasOwnTools && lacks.includes('tool schemas'),
  }
  return Object.fromEntries(Object.entries(changes).filter(([key]) => isLacking[key]))
}

/** What is left of a change without what it supplied. */
export function editIn(event: LogEvent, log: Log): Draft[] {
  if (event.type !== 'session/config') return [draftOf(event)]

  const supplied = suppliedBy(event, log)
  const own = Object.entries(event.data.changes).filter(([key]) => !Object.hasOwn(supplied, key))
  return own.length > 0 ? [configure(Object.fromEntries(own))] : []
}

