import * as z from 'zod'
import { recordOf, stringifyJson, tryJson } from '../lib/json'
import { type Entry, Log } from '../log/log'
import { type ByteSource, eachLineIn, type FileLine, headOf } from './byte-source'
import { type Experiment, experimentSchema } from './experiment-file'
import { damagedAt, FileError } from './file-error'
import { parseVersioned } from './json-file'
import { addTo, assertStartsWithAgent, writeEntry, writeHeader } from './log-file'
import { readRecords, unreadableJson } from './records'
import { type Result, resultSchema } from './result'
import { SharedValueIndex } from './shared-value-index'
import { fromLine, isSharedValue, linesFor } from './shared-values'
import { Start } from './start'

const VERSION = 2
const FORMAT = 'stepwell-results'
/** The line between the entries of the start and the runs. */
const RUNS_FOLLOW = '],"runs":['

/** `variant`, `case` and `repeat` are for other programs. Stepwell goes by the key. */
const runSchema = resultSchema.extend({
  variant: z.string(),
  case: recordOf(z.string()),
  repeat: z.int(),
  /** Of a run whose `status` is the user's: the one that it got from its assertions. */
  gradedAs: resultSchema.shape.status.optional(),
  /** From version 2 on, it leaves out the events of the experiment's start. */
  log: z.string(),
  /** Of a command: the logs of its other sessions, one after another. All its logs are whole. */
  otherLogs: z.string().optional(),
})
const resultsSchema = z.object({
  format: z.literal(FORMAT),
  experiment: experimentSchema,
  /** From version 2 on, the experiment's start stands here, as the lines of a log in a backup do. */
  start: z.array(z.unknown()).optional(),
  runs: z.array(runSchema).default([]),
})

export type RecordedRun = z.infer<typeof runSchema>

export interface ResultsFile {
  readonly experiment: Experiment
  /** A text in place of a run is a warning. */
  readonly runs: Iterable<RecordedRun> | AsyncIterable<RecordedRun | string>
}

export function looksLikeResults(json: unknown): boolean {
  return json instanceof Object && 'format' in json && json.format === FORMAT
}

function parseFields(json: unknown): z.infer<typeof resultsSchema> {
  return parseVersioned(json, {
    what: 'experiment results',
    version: VERSION,
    schema: resultsSchema,
  })
}

export async function parseResults(json: unknown): Promise<ResultsFile> {
  const { experiment, start, runs } = parseFields(json)
  return { experiment: start ? await withStart(experiment, start) : experiment, runs }
}

/** Opens a results file that is laid out as Stepwell writes it, to be read a line at a time. Gives nothing for any other file. */
export async function streamResults(source: ByteSource): Promise<ResultsFile | undefined> {
  const opening = `{"format":"${FORMAT}"`
  if (!(await headOf(source, 100)).startsWith(opening)) return undefined

  const lines = eachLineIn(source)
  const head = tryJson(`${(await lines.next()).value?.text}]}`)
  if (head === undefined) return undefined

  const { experiment, start } = parseFields(head)
  return {
    experiment: start ? await withStart(experiment, startIn(lines)) : experiment,
    runs: runsIn(lines),
  }
}

async function withStart(
  experiment: Experiment,
  items: Iterable<unknown> | AsyncIterable<unknown>,
): Promise<Experiment> {
  const log = new Log()
  const values = new SharedValueIndex()

  for await (const item of items) {
    if (isSharedValue(item)) values.add(item, () => item)
    else addTo(log, await values.unpack(fromLine(item)))
  }

  assertStartsWithAgent(log)
  return { ...experiment, start: new Start(log) }
}

function itemOn({ text }: FileLine): unknown {
  return tryJson(text.trim().replace(/,$/, ''))
}

/** It takes lines one by one, since a loop over them would close them for the runs that follow. */
async function* startIn(lines: AsyncGenerator<FileLine>): AsyncGenerator<unknown> {
  for (let next = await lines.next(); !next.done; next = await lines.next()) {
    const line = next.value
    if (line.text.trim() === RUNS_FOLLOW) return

    const entry = itemOn(line)
    if (entry === undefined) throw unreadableJson(line.text.trim(), line.number)
    yield entry
  }
  throw new FileError('The file is cut short before its first run.')
}

async function* runsIn(lines: AsyncIterable<FileLine>): AsyncGenerator<RecordedRun | string> {
  let torn: FileLine | undefined

  for await (const line of lines) {
    if (torn) throw unreadableJson(torn.text.trim(), torn.number)
    if (line.text.trim() === ']}') return

    const value = itemOn(line)
    const { data: run, error } = runSchema.safeParse(value)

    if (run) yield run
    else if (value === undefined) torn = line
    else throw damagedAt(line.number, error)
  }
  yield 'The file is cut short, so the runs after the cut are missing.'
}

/** Gives the pieces of one JSON value, with an entry or a run to a line, so that it can be written and read as a stream. */
export class ResultsWriter {
  #hasRun = false

  constructor(private readonly experiment: Experiment) {}

  *run(run: RecordedRun): Generator<string> {
    yield* this.#hasRun ? [',\n'] : this.#head()
    this.#hasRun = true
    yield stringifyJson(run)
  }

  *end(): Generator<string> {
    if (!this.#hasRun) yield* this.#head()
    yield '\n]}\n'
  }

  *#head(): Generator<string> {
    const { start, ...rest } = this.experiment
    const isListed = start !== undefined && start.text === undefined
    const head = { format: FORMAT, version: VERSION, experiment: isListed ? rest : this.experiment }

    yield `${stringifyJson(head).slice(0, -1)},"${isListed ? 'start' : 'runs'}":[\n`
    if (!isListed) return

    let joint = ''
    for (const line of linesFor(start.log.entries(), new Set())) {
      yield joint + line
      joint = ',\n'
    }
    yield `\n${RUNS_FOLLOW}\n`
  }
}

export function writeRunLog(id: string, entries: readonly Entry[]): string {
  return writeHeader({ id }) + entries.map(writeEntry).join('')
}

/** How many of the start's events a run's log begins with. A rerun keeps only those before its step. */
export function keptOfStart({ fromStep, from }: Result, startLength = 0): number {
  return fromStep === undefined ? startLength : Math.min(from, startLength)
}

/** The events in a run's log. They begin at 0, or after those that it keeps of the experiment's start. */
export function readRunLog(text: string, kept: number): Log {
  const [, ...events] = readRecords(text).values
  const log = new Log([], Object(events[0]).seq === 0 ? 0 : kept)

  for (const event of events) addTo(log, event)
  if (log.length === events.length) assertStartsWithAgent(log)
  return log
}
