import { fold } from '../../agent/fold'
import { type Edit, editEvents } from '../../debugger/edits'
import { standardPlugins } from '../../debugger/standard-plugins'
import { agentIn, configure } from '../../formats/agent-file'
import { type Experiment, experimentSchema, type Variant } from '../../formats/experiment-file'
import type { LogFile } from '../../formats/log-file'
import { Start } from '../../formats/start'
import type { Draft, LogEvent } from '../../log/events'
import { type Entry, Log } from '../../log/log'
import { textOf } from '../../log/message'
import { forkLog } from '../../rerun/fork'
import { draftOf } from '../../rerun/tape'
import { Trace } from '../../trace/trace'
import { commandOf } from '../command/command'
import { columnsOf, type Grid } from '../grid'
import { settingsOf } from '../overlay'
import { asksModel, withEdits } from '../stop'
import { suppliedBy } from '../supplied'

export const REPEATS = 20

const WITHOUT_EDIT: Variant = { name: 'Without my edit', mayFail: true }
const WITH_EDIT: Variant = { name: 'With my edit' }
export const EDIT_COLUMNS = [WITHOUT_EDIT, WITH_EDIT]

/** All that the user did at the stop where the log is `length` long: edits, settings and input. */
function changesAt({ log, userActions }: Trace, length: number): LogEvent[] {
  const events = log.eventsIn(0, length)
  // Before the first action, all input is the session's own opening.
  const arrived = events.findLast(({ end }) => end)?.seq ?? Infinity

  return log
    .eventsIn(arrived, length)
    .filter((event) => userActions.has(event) && editIn(event, log).length > 0)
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

/** What is left of a change without what it supplied. */
function editIn(event: LogEvent, log: Log): Draft[] {
  if (event.type !== 'session/config') return [draftOf(event)]

  const supplied = suppliedBy(event, log)
  const own = Object.entries(event.data.changes).filter(([key]) => !Object.hasOwn(supplied, key))
  return own.length > 0 ? [configure(Object.fromEntries(own))] : []
}

/** An experiment that runs on from the first `at` events of a log, with and without the changes made at that stop. */
export function experimentFromStop(log: Log, at: number, name: string): Experiment {
  const trace = new Trace(log)
  const length = Math.min(stopToRunFrom(trace, at), log.length)
  const changes = changesAt(trace, length)
  const began = changes[0]?.seq ?? length
  const start = new Start(new Log(log.entries(0, began)))
  const edits = changes.flatMap((change) => editIn(change, log))

  // What was supplied after the start, even after the stop, holds for both sides.
  const supplied = log.eventsIn(began, Infinity).map((event) => suppliedBy(event, log))
  const { config } = fold(start.log.events, [])
  const agent = settingsOf(agentIn(Object.assign({}, config, ...supplied)), agentIn(config))

  const variants =
    edits.length > 0 ? [WITHOUT_EDIT, { ...WITH_EDIT, edits }] : [{ name: 'As it is' }]

  return experimentSchema.parse({ name, start, agent, variants, repeats: REPEATS })
}

/** Whether the runs from a stop would have no reply to grade, as after a turn's last reply. */
export function asksNothing(experiment: Experiment): boolean {
  const { start } = experiment
  return !!start && !columnsOf(experiment).some((column) => asksModel(start.log, column))
}

/** Gives an experiment that asks nothing a case, in which the user types the next message. */
export function withNextMessage(experiment: Experiment): Experiment {
  return { ...experiment, prompt: '{{message}}', cases: [{ message: '' }] }
}

/** As `experimentFromStop`, with `edit` made there too, but each run starts the session's command again. */
export function experimentFromAttached(
  { info, log }: LogFile,
  at: number,
  name: string,
  edit?: Edit,
): Experiment {
  const past = new Log(log.entries(0, at))
  const edited = withEdits(past, edit && editEvents(fold(past.events, standardPlugins), edit))
  const experiment = experimentFromStop(edited, edited.length, name)
  const command = commandOf(log)
  // A fork has the calls that were still to come, so our own loop can go on from it too.
  const start = new Start(forkLog(log, experiment.start?.log.length ?? at, Date.now()))

  // Real tools that ran side by side might undo each other's work.
  return {
    ...experiment,
    start,
    ...(command && { command, startSession: info.id, concurrency: 1 }),
  }
}

/** How many edits by hand an experiment's runs rest on: those in its start, and those of its variants. */
export function countEdits({ start, columns }: Grid): number {
  const edits = columns.flatMap(({ variant }) =>
    start ? new Trace(withEdits(start, variant.edits)).edits : [],
  )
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
