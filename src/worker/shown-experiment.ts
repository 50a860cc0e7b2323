import type { StoredRuns } from '../cause/fix/evidence'
import { type Grid, layOutGrid, runnablePart } from '../experiments/grid'
import { type Summary, summarise } from '../experiments/results/report'
import { type Scores, scoresOf } from '../experiments/results/scores'
import type { Tally } from '../experiments/results/statistics'
import { pathsOf, type ToolPaths, toolPathsOf } from '../experiments/results/tool-paths'
import { describeCase } from '../experiments/results/wording'
import type { RunQueue } from '../experiments/running/run-queue'
import { variantsOf } from '../experiments/versions'
import {
  type Answer,
  answerOf,
  cellName,
  type Filter,
  rowsLeftBy,
  type ShownScore,
} from '../experiments/workbench/answers'
import { EarlierAnswers } from '../experiments/workbench/earlier-answers'
import {
  type GridSummary,
  summariseGrid,
  summaryOfProblem,
} from '../experiments/workbench/grid-summary'
import { versionChanges } from '../experiments/workbench/version-changes'
import { VersionGrids } from '../experiments/workbench/version-grids'
import type { Experiment } from '../formats/experiment-file'
import type { Result } from '../formats/result'
import { messageOf } from '../lib/errors'
import { sameJson } from '../lib/json'
import { memoize } from '../lib/memoize'
import type { Log } from '../log/log'
import type { Database, StoredResult } from '../storage/database'
import { type ExperimentChanges, readExperiment, savedExperiment } from '../storage/experiments'
import { readLog } from '../storage/read-log'
import { resultsOf } from '../storage/results'

/** How a version did in one column. Only runs that were checked are in the tally. */
export interface VersionScore extends Tally {
  readonly number: number
  /** All its runs on the cases as they are now, checked or not. */
  readonly answers: number
}

/** A cell shows less than this, unless its case is the only one. */
const CELL_CHARS = 1200

interface WantedRows {
  readonly rows: readonly number[]
  readonly filter: Filter
  /** The repeats to show, by `cellName`. */
  readonly picks: Readonly<Record<string, number>>
  /** The repeat that the user has just added, for a fresh sample. */
  readonly sampled?: number
}

export interface AnswerRows {
  /** The answers by row, and by the name of their column. */
  readonly rows: ReadonlyMap<number, ReadonlyMap<string, Answer>>
  /** All rows that the filter leaves. Absent if it leaves every one. */
  readonly matching?: readonly number[]
  /** The names of the columns that follow the variants. */
  readonly ablations: readonly string[]
}

/** All runs of one case, in a group for each column. */
export interface CaseRuns {
  readonly title: string
  readonly groups: readonly { name: string; runs: StoredResult[] }[]
}

interface Held {
  experiment: Experiment
  results: Map<string, StoredResult>
  /** These two are dropped at each change. */
  summaries?: Summary[]
  shownScores?: ShownScore[][]
  readonly earlierAnswers: EarlierAnswers
  readonly versionGrids: VersionGrids
}

/** The experiment's grid, or why it cannot be laid out. */
const gridOf = memoize((experiment: Experiment): Grid | string => {
  try {
    return runnablePart(layOutGrid(experiment))
  } catch (error) {
    return messageOf(error)
  }
})

/** Results as they count now, each with the session that holds its run. */
function withSessions(
  results: readonly Result[],
  stored: ReadonlyMap<string, StoredResult>,
): StoredResult[] {
  return results.flatMap((result) => {
    const kept = stored.get(result.key)
    return kept ? { ...kept, ...result } : []
  })
}

/**
 * Holds the experiment on screen with its results, and answers the page's questions about them. The
 * page gets plain data, and never lays out a grid itself.
 */
export class ShownExperiment {
  #shown: { id: string; held: Promise<Held>; hasOldResults?: boolean } | undefined

  constructor(
    private readonly db: Database,
    private readonly queueOf: (id: string) => RunQueue | undefined,
  ) {}

  async summary(id: string): Promise<GridSummary> {
    const { grid, results, summaries, shownScores } = await this.#read(id)
    return typeof grid === 'string'
      ? summaryOfProblem(grid)
      : summariseGrid(grid, results, summaries, shownScores)
  }

  async answers(id: string, { rows, filter, picks, sampled }: WantedRows): Promise<AnswerRows> {
    const { grid, results, summaries, shownScores } = await this.#read(id)
    if (typeof grid === 'string') return { rows: new Map(), ablations: [] }

    const queue = this.queueOf(id)
    const maxChars = grid.rows.length === 1 ? Infinity : CELL_CHARS

    const answersIn = (row: number): [string, Answer][] =>
      summaries.flatMap(({ column: { variant }, scores }, place) => {
        const [own, shown] = [scores[row], shownScores[place]?.[row]]
        if (!own || !shown) return []

        const picked = picks[cellName(row, variant.name)]
        const baseline = shownScores[0]?.[row]
        const answer = answerOf(own, shown, { queue, picked, sampled, baseline, maxChars })
        const session = answer.result && results.get(answer.result.key)?.session

        return [[variant.name, { ...answer, session }]]
      })

    return {
      rows: new Map(rows.map((row) => [row, new Map(answersIn(row))])),
      matching: filter === 'all' ? undefined : rowsLeftBy(filter, grid, shownScores),
      ablations: grid.columns.flatMap(({ isAblation, variant }) =>
        isAblation ? variant.name : [],
      ),
    }
  }

  async runsOf(id: string, row: number): Promise<CaseRuns> {
    const { results, summaries, shownScores } = await this.#read(id)
    const pairing = summaries[0]?.scores[row]?.pairing

    const groups = summaries.map(({ column }, place) => {
      const { score, version } = shownScores[place]?.[row] ?? {}
      const runs = withSessions(score?.results ?? [], results)
      return { name: column.variant.name + (version ? `, from v${version}` : ''), runs }
    })
    return { title: pairing ? describeCase(pairing) : 'Runs', groups }
  }

  /** How each version did on the model of the column at `place`. */
  async versionScores(id: string, place: number): Promise<VersionScore[]> {
    const { experiment, results, versionGrids } = await this.#held(id)
    const variant = variantsOf(experiment)[place]

    return (experiment.versions ?? []).map(({ number }) => {
      const grid = variant && versionGrids.of(experiment, variant, number)
      const [{ passes = 0, runs = 0, scores = [] } = {}] = grid ? summarise(grid, results) : []

      return { number, passes, runs, answers: scores.flatMap((score) => score.results).length }
    })
  }

  async versionChanges(id: string): Promise<Map<number, string>> {
    return versionChanges((await this.#held(id)).experiment)
  }

  async scores(id: string): Promise<Scores> {
    const { experiment, summaries } = await this.#read(id)
    return scoresOf(experiment, summaries)
  }

  async toolPaths(id: string): Promise<ToolPaths> {
    return toolPathsOf((await this.#read(id)).summaries)
  }

  /** The runs that called just these tools, in this order. */
  async runsOnPath(id: string, calls: readonly string[]): Promise<CaseRuns['groups']> {
    const { results, summaries } = await this.#read(id)
    const path = pathsOf(summaries).find((one) => sameJson(one.calls, calls))

    return summaries.map(({ column }, place) => ({
      name: column.variant.name,
      runs: withSessions(path?.runs[place] ?? [], results),
    }))
  }

  async sessionOf(id: string, key: string): Promise<string> {
    const session = (await this.#held(id)).results.get(key)?.session
    if (!session) throw new Error('That run is no longer stored.')
    return session
  }

  /** For other services of the worker, to read. */
  async open(id: string): Promise<{ experiment: Experiment; store: StoredRuns }> {
    const { experiment, results } = await this.#held(id)
    const logOf = async (key: string): Promise<Log> =>
      readLog(this.db, await this.sessionOf(id, key))

    return { experiment, store: { results, logOf } }
  }

  noteChanges(id: string, changes: ExperimentChanges): void {
    this.#update(id, (held) => {
      held.experiment = { ...held.experiment, ...changes }
    })
  }

  noteResult(result: StoredResult): void {
    this.#update(result.experiment, ({ results }) => void results.set(result.key, result))
  }

  /** Another tab has stored results. The next question reads them. */
  readResultsAgain(id: string): void {
    if (this.#shown?.id === id) this.#shown.hasOldResults = true
  }

  /** The next question reads the experiment from storage. */
  forget(): void {
    this.#shown = undefined
  }

  /** A change waits for the reading that is under way, which may or may not have seen it. */
  #update(id: string, change: (held: Held) => void | Promise<void>): void {
    if (this.#shown?.id !== id) return

    this.#shown.held = this.#shown.held.then(async (held) => {
      await change(held)
      held.summaries = undefined
      held.shownScores = undefined
      return held
    })
    // The next question reports a failure.
    this.#shown.held.catch(() => {})
  }

  async #read(id: string): Promise<Required<Held> & { grid: Grid | string }> {
    const held = await this.#held(id)
    const grid = gridOf(held.experiment)

    held.summaries ??= typeof grid === 'string' ? [] : summarise(grid, held.results)
    held.shownScores ??= held.earlierAnswers.fill(held.experiment, held.results, held.summaries)
    return { ...held, grid, summaries: held.summaries, shownScores: held.shownScores }
  }

  #held(id: string): Promise<Held> {
    if (this.#shown?.id !== id) this.#shown = { id, held: this.#load(id) }

    if (this.#shown.hasOldResults) {
      this.#shown.hasOldResults = false
      this.#update(id, async (held) => {
        held.results = await this.#storedResults(id)
      })
    }
    return this.#shown.held
  }

  async #load(id: string): Promise<Held> {
    const experiment = await readExperiment(this.db, await savedExperiment(this.db, id))
    const results = await this.#storedResults(id)
    const versionGrids = new VersionGrids()

    return { experiment, results, versionGrids, earlierAnswers: new EarlierAnswers(versionGrids) }
  }

  async #storedResults(id: string): Promise<Map<string, StoredResult>> {
    return new Map((await resultsOf(this.db, id)).map((result) => [result.key, result]))
  }
}
