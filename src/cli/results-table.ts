import { isBinding } from '../experiments/grid'
import { isMet, type Summary } from '../experiments/results/report'
import type { Split, Splits } from '../experiments/results/splits'
import {
  describeBeyond,
  describeCase,
  describeOnThese,
  describeRate,
  describeSimulated,
  describeTally,
  describeVerdict,
} from '../experiments/results/wording'
import { count, formatCost } from '../lib/numbers'
import { head } from '../lib/shorten'
import { alignColumns } from './align-columns'

const LISTED_CASES = 20
const LISTED_SPLITS = 20
const LABEL_CHARS = 60

const round = (value: number | undefined, digits = 0): string =>
  value?.toLocaleString('en', { maximumFractionDigits: digits }) ?? '-'

const COLUMNS: Record<string, (summary: Summary) => string> = {
  Variant: ({ column }) => column.variant.name,
  Passed: ({ passes, runs, unscored }) => (runs === 0 && unscored > 0 ? '-' : `${passes}/${runs}`),
  'Rate (95% interval)': ({ rate, unscored }) =>
    rate ? describeRate(rate) : unscored > 0 ? 'unscored' : '-',
  Errors: ({ errors, waiting }) => String(errors + waiting),
  Tokens: ({ means }) => round(means.tokens),
  Cost: ({ means }) => (means.cost === undefined ? 'unknown' : formatCost(means.cost)),
  Steps: ({ means }) => round(means.steps, 1),
  ms: ({ means }) => round(means.ms),
}

export function describeResults(summaries: readonly Summary[], splits: Splits): string {
  const names = summaries.map(({ column }) => column.variant.name)
  const rows = summaries.map((summary) => Object.values(COLUMNS).map((read) => read(summary)))
  const table = alignColumns([Object.keys(COLUMNS), ...rows])
  return [
    table,
    summaries.flatMap(unscoredIn),
    summaries.flatMap((summary) =>
      describeSimulated(summary).map((text) => `${summary.column.variant.name}: ${text}.`),
    ),
    summaries.flatMap(comparisonOf),
    splitTable('By assertion', names, splits.byAssertion.length > 1 ? splits.byAssertion : []),
    splitTable('By tag', names, splits.byTag),
    failuresIn(summaries),
  ]
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}

function splitTable(title: string, names: readonly string[], splits: readonly Split[]): string[] {
  const rows = splits
    .slice(0, LISTED_SPLITS)
    .map(({ label, tallies }) => [head(label, LABEL_CHARS), ...tallies.map(describeTally)])
  const more = splits.length > rows.length ? [`And ${splits.length - rows.length} more.`] : []

  return rows.length > 0 ? [...alignColumns([[title, ...names], ...rows]), ...more] : []
}

function unscoredIn({ column, unscored }: Summary): string[] {
  const text = `${count(unscored, 'run')} completed, unscored, with no assertion to check.`
  return unscored > 0 ? [`${column.variant.name}: ${text}`] : []
}

function comparisonOf(summary: Summary): string[] {
  const { column, comparison, worse } = summary
  const lost =
    worse.length > 0
      ? ` Worse in ${count(worse.length, 'case')}: ${worse
          .slice(0, LISTED_CASES)
          .map((row) => row + 1)
          .join(', ')}.`
      : ''

  return comparison
    ? [
        `${column.variant.name}: ${describeVerdict(summary)}. ${describeOnThese(comparison)}.${lost}`,
        `  ${describeBeyond(comparison)}.`,
      ]
    : []
}

function failuresIn(summaries: readonly Summary[]): string[] {
  const failed = summaries
    .filter(({ column }) => isBinding(column))
    .flatMap(({ scores }) => scores.filter((score) => !isMet(score)))

  const lines = failed
    .slice(0, LISTED_CASES)
    .map(({ pairing, status, passes, unscored, results }) => {
      const reason = results.find((result) => result.status === status)?.reason ?? 'Not run.'
      const title = `${status.toUpperCase()} ${pairing.column.variant.name}, case ${describeCase(pairing)} (${passes + unscored}/${pairing.keys.length})`
      return `${title}\n${reason.replace(/^/gm, '  ')}`
    })
  return failed.length > LISTED_CASES
    ? [...lines, `And ${failed.length - LISTED_CASES} more.`]
    : lines
}
