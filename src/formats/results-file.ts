import * as z from 'zod'
import { recordOf } from '../lib/json'
import { type Experiment, experimentSchema } from './experiment-file'
import { parseVersioned } from './json-file'

const VERSION = 1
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
  log: z.string(),
})
const resultsSchema = z.object({
  format: z.literal(FORMAT),
  experiment: experimentSchema,
  runs: z.array(runSchema),
})

export type RecordedRun = z.infer<typeof runSchema>

export function looksLikeResults(json: unknown): boolean {
  return json instanceof Object && 'format' in json && json.format === FORMAT
}

export function parseResults(json: unknown): {
  experiment: Experiment
  runs: { result: Result; log: string }[]
} {
  const { experiment, runs } = parseVersioned(json, {
    what: 'experiment results',
    version: VERSION,
    schema: resultsSchema,
  })
  return {
    experiment,
    runs: runs.map((run) => ({ result: resultSchema.parse(run), log: run.log })),
  }
}

/** In pieces, a run to a line, since the whole can be longer than a string may be. */
export function writeResults(experiment: Experiment, runs: readonly RecordedRun[]): string[] {
  const head = JSON.stringify({ format: FORMAT, version: VERSION, experiment }).slice(0, -1)
  return [
    `${head},"runs":[\n`,
    ...runs.map((run, index) => `${index > 0 ? ',\n' : ''}${JSON.stringify(run)}`),
    '\n]}\n',
  ]
}
