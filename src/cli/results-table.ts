import { isBinding } from '../experiments/grid'
import {
  describeCase,
  describeDifference,
  describeRate,
  describeVerdict,
  type Summary,
} from '../experiments/report'
import { count, formatCost } from '../lib/numbers'

const LISTED_CASES = 20

const round = (value: number | undefined, digits = 0): string =>
  value?.toLocaleString('en', { maximumFractionDigits: digits }) ?? '-'

const COLUMNS: Record<string, (summary: Summary) => string> = {
  Variant: ({ column }) => column.variant.name,
  Passed: ({ passes, runs }) => `${passes}/${runs}`,
  'Rate (95% interval)': ({ rate }) => (rate ? describeRate(rate) : '-'),
  Errors: ({ errors }) => String(errors),
  Tokens: ({ means }) => round(means.tokens),
  Cost: ({ means }) => (means.cost === undefined ? 'unknown' : formatCost(means.cost)),
  Steps: ({ means }) => round(means.steps, 1),
  ms: ({ means }) => round(means.ms),
}

export function describeResults(summaries: readonly Summary[]): string {
  const columns = Object.entries(COLUMNS).map(([title, read]) => {
    const cells = [title, ...summaries.map(read)]
    const width = Math.max(...cells.map(({ length }) => length))
    return cells.map((cell) => cell.padEnd(width))
  })

  const table = Array.from({ length: summaries.length + 1 }, (_, line) =>
    columns
      .map((cells) => cells[line])
      .join('  ')
      .trimEnd(),
  )
  return [table, summaries.flatMap(comparisonOf), failuresIn(summaries)]
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}

function comparisonOf(summary: Summary): string[] {
  const { column, difference, worse } = summary
  const lost =
    worse.length > 0
      ? ` Worse in ${count(worse.length, 'case')}: ${worse
          .slice(0, LISTED_CASES)
          .map((row) => row + 1)
          .join(', ')}.`
      : ''

  return difference
    ? [
        `${column.variant.name}: ${describeVerdict(summary)}. ${describeDifference(difference)}.${lost}`,
      ]
    : []
}

function failuresIn(summaries: readonly Summary[]): string[] {
  const failed = summaries
    .filter(({ column }) => isBinding(column))
    .flatMap(({ scores }) => scores.filter(({ status }) => status !== 'pass'))

  const lines = failed.slice(0, LISTED_CASES).map(({ pairing, status, passes, results }) => {
    const reason = results.find((result) => result.status === status)?.reason ?? 'Not run.'
    const head = `${status.toUpperCase()} ${pairing.column.variant.name}, case ${describeCase(pairing)} (${passes}/${pairing.keys.length})`
    return `${head}\n${reason.replace(/^/gm, '  ')}`
  })
  return failed.length > LISTED_CASES
    ? [...lines, `And ${failed.length - LISTED_CASES} more.`]
    : lines
}
