import type { Experiment } from '../../formats/experiment-file'
import { count, formatCost, formatDuration, formatTokens } from '../../lib/numbers'
import type { Summary } from './report'
import { type Split, splitsOf } from './splits'
import type { Comparison, Interval, Tally } from './statistics'
import {
  describeBeyond,
  describeOnThese,
  describeSimulated,
  describeTally,
  describeUnrated,
  describeVerdict,
} from './wording'

const LISTED_SPLITS = 100

export interface ColumnScore extends Tally {
  readonly name: string
  readonly rate: Interval | undefined
  /** The runs that are in no rate, and those whose verdict is the user's. */
  readonly remarks: string
  /** Absent for the baseline. */
  readonly verdict?: {
    readonly kind: Comparison['onThese']['verdict'] | undefined
    readonly text: string
    readonly details: readonly string[]
  }
}

export const CHANGE_SIGNS = { higher: '↑', lower: '↓' }

interface ScoreCell {
  readonly text: string
  /** Against the baseline's share, by the bare figures and with no test. */
  readonly change?: 'higher' | 'lower'
}

/** A table with a cell for each column in each row. */
export interface ScoreTable {
  readonly kind: 'means' | 'assertions' | 'tags'
  readonly title: string
  readonly rows: readonly { readonly label: string; readonly cells: readonly ScoreCell[] }[]
  readonly note: string
}

/** What the Scores tab and the report show, as plain data whose size does not grow with the cases. */
export interface Scores {
  readonly hasRuns: boolean
  readonly columns: readonly ColumnScore[]
  readonly notes: readonly string[]
  /** Only those that have rows. */
  readonly tables: readonly ScoreTable[]
}

export function scoresOf(experiment: Experiment, summaries: readonly Summary[]): Scores {
  const { byAssertion, byTag, unsplit } = splitsOf(experiment, summaries)
  const total = (field: 'unscored' | 'overruled'): number =>
    summaries.reduce((sum, summary) => sum + summary[field], 0)

  const unscored = total('unscored')
  const comparisons =
    summaries.filter(({ comparison }) => comparison).length && summaries.length - 1

  const tables: ScoreTable[] = [
    { kind: 'means', title: 'For each run', rows: meanRows(summaries), note: '' },
    splitTable({ kind: 'assertions', title: 'By assertion' }, byAssertion, [
      unsplit > 0 &&
        `Without ${count(unsplit, 'run')} that did not complete, or that an older Stepwell graded.`,
      total('overruled') > 0 && 'An overruled run counts here as it was graded.',
    ]),
    splitTable({ kind: 'tags', title: 'By tag' }, byTag, []),
  ]

  return {
    hasRuns: summaries.some(({ scores }) => scores.some(({ results }) => results.length > 0)),
    columns: summaries.map(columnScoreOf),
    notes: given([
      unscored > 0 && `There is no assertion for ${count(unscored, 'completed run')}.`,
      comparisons > 1 && `The differences are widened for ${comparisons} comparisons.`,
    ]),
    tables: tables.filter(({ rows }) => rows.length > 0),
  }
}

function given(texts: readonly (string | false)[]): string[] {
  return texts.filter((text) => text !== false)
}

function columnScoreOf(summary: Summary, place: number): ColumnScore {
  const { column, passes, runs, rate, comparison, worse, overruled } = summary
  const remarks = [
    ...describeUnrated(summary),
    ...describeSimulated(summary),
    overruled > 0 && `${overruled} graded by the user`,
  ]
  const lost = worse.length > 0 ? ` · worse in ${count(worse.length, 'case')}` : ''

  const verdict = {
    kind: comparison?.onThese.verdict,
    text: describeVerdict(summary),
    details: comparison ? [describeOnThese(comparison) + lost, describeBeyond(comparison)] : [],
  }

  return {
    ...{ passes, runs, rate, name: column.variant.name },
    remarks: given(remarks).join(' · '),
    verdict: place > 0 ? verdict : undefined,
  }
}

const MEANS = [
  ['tokens', 'Tokens', (tokens: number) => formatTokens(Math.round(tokens))],
  ['cost', 'Cost', formatCost],
  ['steps', 'Steps', (steps: number) => steps.toFixed(1)],
  ['ms', 'Time', formatDuration],
] as const

function meanRows(summaries: readonly Summary[]): ScoreTable['rows'] {
  const known = MEANS.filter(([key]) => summaries.some(({ means }) => means[key] !== undefined))

  return known.map(([key, label, format]) => ({
    label,
    cells: summaries.map(({ means: { [key]: mean } }) => ({
      text: mean === undefined ? '-' : format(mean),
    })),
  }))
}

function splitTable(
  table: Pick<ScoreTable, 'kind' | 'title'>,
  splits: readonly Split[],
  notes: readonly (string | false)[],
): ScoreTable {
  const unlisted = splits.length - LISTED_SPLITS

  return {
    ...table,
    rows: splits.slice(0, LISTED_SPLITS).map(({ label, tallies }) => ({
      label,
      cells: tallies.map((tally) => ({
        text: describeTally(tally),
        change: changeBetween(tallies[0] ?? tally, tally),
      })),
    })),
    note: given([unlisted > 0 && `And ${unlisted} more.`, ...notes]).join(' '),
  }
}

function changeBetween(before: Tally, after: Tally): ScoreCell['change'] {
  const difference = after.passes / after.runs - before.passes / before.runs

  if (difference > 0) return 'higher'
  return difference < 0 ? 'lower' : undefined
}
