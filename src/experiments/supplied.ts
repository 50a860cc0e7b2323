import { fold } from '../agent/fold'
import { lacksConnection, sourceOf } from '../debugger/imported'
import { standardPlugins } from '../debugger/standard-plugins'
import type { LogEvent } from '../log/events'
import type { Log } from '../log/log'
import type { Settings } from './overlay'

/**
 * The settings that the user supplied to make a log run: what an import lacks, and simulated results.
 * They are no change to compare.
 */
export function suppliedBy(event: LogEvent, log: Log): Settings {
  if (event.type !== 'session/config' || event.seq === 0) return {}

  const { simulate } = event.data.changes
  return { ...suppliedToImport(event, log), ...(simulate !== undefined && { simulate }) }
}

function suppliedToImport(event: LogEvent<'session/config'>, log: Log): Settings {
  const lacks = sourceOf(log)?.lacks
  if (!lacks) return {}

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
