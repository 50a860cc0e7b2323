import * as z from 'zod'
import { recordOf, tryJson } from '../lib/json'
import { type Entry, Log } from '../log/log'
import { type ByteSource, eachLineIn, type FileLine, textIn } from './byte-source'
import { type Experiment, experimentSchema } from './experiment-file'
import { damagedAt } from './file-error'
import { parseVersioned } from './json-file'
import { addTo, assertStartsWithAgent, writeEntry, writeHeader } from './log-file'
import { readRecords, unreadableJson } from './records'

const VERSION = 2
const FORMAT = 'stepwell-results'

const statusSchema = z.enum(['pass', 'fail', 'error'])

/** How one run of an experiment went. */
export const resultSchema = z.object({
  /** Stands for all that the run depended on, so it stays valid while the rest of the experiment changes. */
  key: z.string(),
  /** Stands for the assertions that it was graded by. */
  gradedBy: z.string(),
  status: statusSchema,
  /** Why it did not pass. */
  reason: z.string().optional(),
  /** The run itself broke, as against its grading, so it has to be run again. */
  isBroken: z.boolean().optional(),
  output: z.string(),
  calls: z.array(z.string()),
  steps: z.number(),
  tokens: z.number(),
  /** Absent when it is not known. */
  cost: z.number().optional(),
  ms: z.number(),
  /** The part of its log that is the run, after any start and before anything that the user added. */
  from: z.int(),
  to: z.int(),
})

export type Result = z.infer<typeof resultSchema>
export type Status = Result['status']

/** `variant`, `case` and `repeat` are for other programs. Stepwell goes by the key. */
const runSchema = resultSchema.extend({
  variant: z.string(),
  case: recordOf(z.string()),
  repeat: z.int(),
  /** From version 2 on, it leaves out the events of the experiment's start. */
  log: z.string(),
})
const resultsSchema = z.object({
  format: z.literal(FORMAT),
  experiment: experimentSchema,
  runs: z.array(runSchema),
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

export function parseResults(json: unknown): ResultsFile {
  return parseVersioned(json, {
    what: 'experiment results',
    version: VERSION,
    schema: resultsSchema,
  })
}

/** Opens a results file that is laid out as Stepwell writes it, to be read a run at a time. Gives nothing for any other file. */
export async function streamResults(source: ByteSource): Promise<ResultsFile | undefined> {
  const opening = `{"format":"${FORMAT}"`
  if (!(await textIn(source, { start: 0, end: 100 })).startsWith(opening)) return undefined

  const lines = eachLineIn(source)
  const { value: first } = await lines.next()
  const head = tryJson(`${first?.text}]}`)

  return head === undefined
    ? undefined
    : { experiment: parseResults(head).experiment, runs: runsIn(lines) }
}

async function* runsIn(lines: AsyncIterable<FileLine>): AsyncGenerator<RecordedRun | string> {
  let torn: FileLine | undefined

  for await (const line of lines) {
    if (torn) throw unreadableJson(torn.text.trim(), torn.number)
    if (line.text.trim() === ']}') return

    const value = tryJson(line.text.trim().replace(/,$/, ''))
    const { data: run, error } = runSchema.safeParse(value)

    if (run) yield run
    else if (value === undefined) torn = line
    else throw damagedAt(line.number, error)
  }
  yield 'The file is cut short, so the runs after the cut are missing.'
}

/** Gives the pieces of one JSON value, with a run to a line, so that it can be written and read as a stream. */
export class ResultsWriter {
  #hasRun = false

  constructor(private readonly experiment: Experiment) {}

  run(run: RecordedRun): string {
    const before = this.#hasRun ? ',\n' : this.#head()
    this.#hasRun = true
    return before + JSON.stringify(run)
  }

  end(): string {
    return `${this.#hasRun ? '' : this.#head()}\n]}\n`
  }

  #head(): string {
    const head = JSON.stringify({ format: FORMAT, version: VERSION, experiment: this.experiment })
    return `${head.slice(0, -1)},"runs":[\n`
  }
}

export function writeRunLog(id: string, entries: readonly Entry[]): string {
  return writeHeader({ id }) + entries.map(writeEntry).join('')
}

/** The events in a run's log. They begin at 0, or where the experiment's start ends. */
export function readRunLog(text: string, startLength: number): Log {
  const [, ...events] = readRecords(text).values
  const log = new Log([], Object(events[0]).seq === 0 ? 0 : startLength)

  for (const event of events) addTo(log, event)
  if (log.length === events.length) assertStartsWithAgent(log)
  return log
}
