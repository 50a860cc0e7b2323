import type { Cell } from '../../experiments/grid'
import { asItStands } from '../../experiments/results/report'
import { describeCase } from '../../experiments/results/wording'
import type { Experiment, MeasuredCase, Suggestion } from '../../formats/experiment-file'
import type { Result } from '../../formats/result'
import { groupBy } from '../../lib/group-by'
import { memoize } from '../../lib/memoize'
import { head } from '../../lib/shorten'
import { formatCalls } from '../../trace/call-text'
import { isSettled, storedMeasurement } from './measurement'
import { MAX_EXTENSIONS, type Pair, type Sample, type Verdict, verdictOn } from './verdict'

const EXAMPLE_CHARS = 300

/** How the baseline or one edit did on the tested cases. */
export interface Outcome extends Sample {
  /** Why a run was lost, if one was. */
  readonly lostTo: string | undefined
  /** The runs that had a simulated result. */
  readonly simulated: number
  /** A run with the most common verdict and tool path. It shows an edit that passes by doing nothing. */
  readonly example: Example | undefined
}

interface Example extends Pick<Result, 'key' | 'status' | 'output'> {
  /** Absent if it called no tool. */
  readonly toolPath: string | undefined
}

export interface WorseCase {
  /** Its place in the experiment when the edits were suggested. */
  readonly row: number
  readonly title: string
  readonly samples: Pair
}

export interface MeasuredSuggestion {
  readonly suggestion: Suggestion
  readonly outcome: Outcome
  /** Absent until all runs are in. */
  readonly verdict: Verdict | undefined
  readonly worse: readonly WorseCase[]
}

/** What is known of the last round of suggestions. It is worked out from the stored results alone. */
export interface Fixes {
  readonly round: number
  readonly proposer: string
  readonly step: number | undefined
  readonly column: string | undefined
  readonly cases: { readonly tested: number; readonly others: number; readonly isHeldBack: boolean }
  readonly runs: { readonly settled: number; readonly all: number }
  /** More runs may settle a verdict, and may still be had. */
  readonly canExtend: boolean
  readonly baseline: Outcome
  readonly suggestions: readonly MeasuredSuggestion[]
}

const measurementIn = memoize(
  (experiment: Experiment) =>
    experiment.suggestions && storedMeasurement(experiment, experiment.suggestions),
)

export function fixesOf(
  experiment: Experiment,
  results: ReadonlyMap<string, Result>,
): Fixes | undefined {
  const { suggestions } = experiment
  const measurement = suggestions?.edits.length ? measurementIn(experiment) : undefined
  if (!suggestions || !measurement) return undefined

  const { round, proposer, step, column, edits, extensions } = suggestions
  const { grid, cases } = measurement
  const settled = grid.cells.filter((cell) => isSettled(cell, results))
  const isComplete = settled.length === grid.cells.length
  const byPairing = groupBy(settled, ({ pairing }) => pairing)

  const runsAt = (row: number, place: number): Result[] => {
    const pairing = grid.rows[row]?.[place]
    return resultsOf((pairing && byPairing.get(pairing)) ?? [], results)
  }
  const rowsOf = (wanted: MeasuredCase['role']): number[] =>
    cases.flatMap(({ role }, row) => (role === wanted ? row : []))
  const outcomeAt = (place: number): Outcome =>
    outcomeOf(rowsOf('tested').flatMap((row) => runsAt(row, place)))

  const measured = edits.map(({ variant, ...suggestion }, nth): MeasuredSuggestion => {
    const pairAt = (row: number): Pair => [sampleOf(runsAt(row, 0)), sampleOf(runsAt(row, nth + 1))]
    const trial = {
      ...{ extensions, edits: edits.length },
      tested: rowsOf('tested').map(pairAt),
      passing: rowsOf('passing').map(pairAt),
    }
    const worse = cases.flatMap(({ row }, place) => {
      const [pairing, samples] = [grid.rows[place]?.[0], pairAt(place)]
      return pairing && isLower(samples) ? { row, samples, title: describeCase(pairing) } : []
    })

    return {
      suggestion,
      outcome: outcomeAt(nth + 1),
      verdict: isComplete ? verdictOn(trial) : undefined,
      worse: isComplete && cases.length > 1 ? worse : [],
    }
  })

  const tested = rowsOf('tested').length
  return {
    ...{ round, proposer, step, column: column?.variant.name },
    cases: { tested, others: cases.length - tested, isHeldBack: column?.isHeldBack ?? false },
    runs: { settled: settled.length, all: grid.cells.length },
    canExtend: extensions < MAX_EXTENSIONS && measured.some(({ verdict }) => verdict === 'unsure'),
    baseline: outcomeAt(0),
    suggestions: measured,
  }
}

function resultsOf(cells: readonly Cell[], results: ReadonlyMap<string, Result>): Result[] {
  return cells.flatMap(({ key, pairing }) => {
    const result = results.get(key)
    return result ? asItStands(result, pairing) : []
  })
}

function hasVerdict({ status }: Result): boolean {
  return status === 'pass' || status === 'fail'
}

function sampleOf(results: readonly Result[]): Sample {
  const runs = results.filter(hasVerdict).length
  const passes = results.filter(({ status }) => status === 'pass').length

  return { passes, runs, lost: results.length - runs }
}

function isLower([baseline, edited]: Pair): boolean {
  return edited.passes / edited.runs < baseline.passes / baseline.runs
}

function outcomeOf(results: readonly Result[]): Outcome {
  const graded = results.filter(hasVerdict)
  const failed = graded.filter(({ status }) => status === 'fail')
  const passed = graded.filter(({ status }) => status === 'pass')
  const usual = withUsualPath(passed.length > failed.length ? passed : failed)

  return {
    ...sampleOf(results),
    lostTo: results.find((result) => !hasVerdict(result))?.reason,
    simulated: graded.filter(({ simulated }) => simulated).length,
    example: usual && {
      key: usual.key,
      status: usual.status,
      toolPath: usual.calls.length > 0 ? head(formatCalls(usual.calls), EXAMPLE_CHARS) : undefined,
      output: head(usual.output, EXAMPLE_CHARS),
    },
  }
}

function withUsualPath(results: readonly Result[]): Result | undefined {
  const groups = [...groupBy(results, ({ calls }) => calls.join(' ')).values()]
  return groups.sort((a, b) => b.length - a.length)[0]?.[0]
}
