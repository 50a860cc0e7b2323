import { type Experiment, experimentSchema } from '../formats/experiment-file'
import { writeLog } from '../formats/log-file'
import type { LogEvent } from '../log/events'
import { type Entry, Log } from '../log/log'
import { textOf } from '../log/message'
import { draftOf } from '../rerun/tape'

const REPEATS = 20

function isEdit({ type, data, input }: LogEvent): boolean {
  const isHooks =
    type.startsWith('hook/') || (type === 'inbox/add' && data.message.source.kind === 'plugin')
  return input === true && !isHooks && !/^(debug|round|replay|import|log)\//.test(type)
}

/** The edits made at the stop where `events` end. */
function editsAtEnd(events: readonly LogEvent[]): LogEvent[] {
  // Before the first action, all input is the session's own opening.
  const arrived = events.findLast(({ end }) => end)?.seq ?? Infinity
  return events.filter((event) => event.seq > arrived && isEdit(event))
}

/** A turn that is over has nothing left to run, so this goes back to the last pause in it that had an edit. */
function stopToRunFrom(log: Log, length: number): number {
  const events = log.eventsIn(0, length)
  if (events.findLast(({ end }) => end)?.type !== 'turn/end' || editsAtEnd(events).length > 0)
    return length

  const began = events.findLast(({ type }) => type === 'turn/start')?.seq ?? 0
  const resumes = log.eventsIn(began, length).filter(({ type }) => type === 'debug/resume')
  return (
    resumes.findLast(({ seq }) => editsAtEnd(log.eventsIn(began, seq)).length > 0)?.seq ?? length
  )
}

/** An experiment that runs on from the first `at` events of a log, with and without the edits made at that stop. */
export function experimentFromStop(log: Log, at: number, name: string): Experiment {
  const length = stopToRunFrom(log, at)
  const edits = editsAtEnd(log.eventsIn(0, length))
  const start = writeLog(
    { id: 'start' },
    new Log(log.entries(0, edits[0]?.seq ?? Math.min(length, log.length))),
  ).join('')

  const variants =
    edits.length > 0
      ? [
          { name: 'Without my edit', mayFail: true },
          { name: 'With my edit', edits: edits.map(draftOf) },
        ]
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
