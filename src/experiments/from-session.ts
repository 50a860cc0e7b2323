import { draftOf } from '../debugger/replay/tape'
import { type Experiment, experimentSchema } from '../formats/experiment-file'
import { writeLog } from '../formats/log-file'
import type { LogEvent } from '../log/events'
import { type Entry, Log } from '../log/log'
import { textOf } from '../log/message'

const REPEATS = 20

function isEdit({ type, data, input }: LogEvent): boolean {
  const isHooks =
    type.startsWith('hook/') || (type === 'inbox/add' && data.message.source.kind === 'plugin')
  return input === true && !isHooks && !/^(debug|round|replay|import|log)\//.test(type)
}

/** An experiment that runs on from the first `length` events of a log, with and without the edits made at that stop. */
export function experimentFromStop(log: Log, length: number, name: string): Experiment {
  const events = log.eventsIn(0, length)
  // Before the first action, all input is the session's own opening.
  const arrived = events.findLast(({ end }) => end)?.seq ?? length
  const edits = events.filter((event) => event.seq > arrived && isEdit(event))
  const start = writeLog(
    { id: 'start' },
    new Log(log.entries(0, edits[0]?.seq ?? Math.min(length, log.length))),
  ).join('')

  const variants =
    edits.length > 0
      ? [{ name: 'Without my edit' }, { name: 'With my edit', edits: edits.map(draftOf) }]
      : [{ name: 'As it is' }]
  return experimentSchema.parse({ name, start, variants, repeats: REPEATS })
}

/** The messages with which the user began turns, to be used as cases. */
export function requestsIn(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry) => {
    const isUsers =
      entry.type === 'inbox/add' &&
      entry.data.kind === 'followup' &&
      entry.data.message.source.kind === 'user'
    return isUsers ? textOf(entry.data.message.content) : []
  })
}
