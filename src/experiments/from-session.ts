import { type Experiment, experimentSchema } from '../formats/experiment-file'
import { Start } from '../formats/start'
import type { LogEvent } from '../log/events'
import { type Entry, Log } from '../log/log'
import { textOf } from '../log/message'
import { draftOf } from '../rerun/tape'
import { Trace } from '../trace/trace'
import type { Grid } from './grid'

const REPEATS = 20

/** All that the user did at the stop where the log is `length` long: edits, settings and input. */
function changesAt({ log, userActions }: Trace, length: number): LogEvent[] {
  const events = log.eventsIn(0, length)
  // Before the first action, all input is the session's own opening.
  const arrived = events.findLast(({ end }) => end)?.seq ?? Infinity

  return log.eventsIn(arrived, length).filter((event) => userActions.has(event))
}

/** A turn that is over has nothing left to run, so this goes back to the last pause in it that had a change. */
function stopToRunFrom(trace: Trace, length: number): number {
  const { log } = trace
  const isOver = log.eventsIn(0, length).findLast(({ end }) => end)?.type === 'turn/end'
  if (!isOver || changesAt(trace, length).length > 0) return length

  const began = trace.lastBefore(length, 'turn')?.seq ?? 0
  const resumes = log.eventsIn(began, length).filter(({ type }) => type === 'debug/resume')
  return (
    resumes.findLast(({ seq }) => changesAt(trace, seq).some((change) => change.seq > began))
      ?.seq ?? length
  )
}

/** An experiment that runs on from the first `at` events of a log, with and without the changes made at that stop. */
export function experimentFromStop(log: Log, at: number, name: string): Experiment {
  const trace = new Trace(log)
  const length = stopToRunFrom(trace, at)
  const changes = changesAt(trace, length)
  const start = new Start(new Log(log.entries(0, changes[0]?.seq ?? Math.min(length, log.length))))

  const variants =
    changes.length > 0
      ? [
          { name: 'Without my edit', mayFail: true },
          { name: 'With my edit', edits: changes.map(draftOf) },
        ]
      : [{ name: 'As it is' }]

  return experimentSchema.parse({ name, start, variants, repeats: REPEATS })
}

/** How many edits by hand an experiment's runs rest on: those in its start, and those of its variants. */
export function countEdits({ start, columns }: Grid): number {
  const edits = columns.flatMap(({ variant }) => {
    if (!start) return []

    const log = new Log(start.entries())
    for (const draft of variant.edits ?? [])
      log.add({ ...draft, seq: log.length, time: 0, input: true })
    return new Trace(log).edits
  })
  return new Set(edits).size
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
