import type { ReactNode } from 'react'
import {
  describeDifference,
  describeRate,
  describeVerdict,
  type Summary,
} from '../../experiments/report'
import type { Interval } from '../../experiments/statistics'
import { count, formatCost } from '../../lib/numbers'
import { formatDuration, formatTokens } from '../base/format'

export function VariantTable({ summaries }: { readonly summaries: readonly Summary[] }): ReactNode {
  const comparisons = summaries.length - 1

  return (
    <div className="stack padded">
      <table className="variants" aria-label="Variants">
        <thead>
          <tr>
            <th scope="col">Variant</th>
            <th scope="col">Pass rate, with its 95% interval</th>
            {comparisons > 0 && <th scope="col">Against the baseline</th>}
          </tr>
        </thead>
        <tbody>
          {summaries.map((summary, place) => (
            <tr key={summary.column.variant.name}>
              <th scope="row">
                {summary.column.variant.name}
                <small className="muted">{describeMeans(summary)}</small>
              </th>
              <td>
                {summary.rate && <RateBar rate={summary.rate} />}
                {summary.rate && describeRate(summary.rate)}{' '}
                <span className="muted">
                  {summary.passes}/{summary.runs}
                </span>
                {summary.errors > 0 && (
                  <span className="problem"> · {count(summary.errors, 'error')}</span>
                )}
              </td>
              {comparisons > 0 && <td>{place > 0 && <Verdict summary={summary} />}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {comparisons > 1 && (
        <small className="muted">The differences are widened for {comparisons} comparisons.</small>
      )}
    </div>
  )
}

function describeMeans({ means: { tokens, cost, steps = 0, ms = 0 } }: Summary): string {
  if (tokens === undefined) return ''

  const spent = `${formatTokens(Math.round(tokens))} tokens · ${cost === undefined ? 'cost unknown' : formatCost(cost)}`
  return `${spent}\n${count(Number(steps.toFixed(1)), 'step')} · ${formatDuration(ms)} a run`
}

function RateBar({ rate: { value, low, high } }: { readonly rate: Interval }): ReactNode {
  return (
    <span className="rate-bar" aria-hidden>
      <i className="rate" style={{ width: `${100 * value}%` }} />
      <i className="interval" style={{ left: `${100 * low}%`, width: `${100 * (high - low)}%` }} />
    </span>
  )
}

function Verdict({ summary }: { readonly summary: Summary }): ReactNode {
  const { difference, worse } = summary

  return (
    <>
      <b data-verdict={difference?.verdict}>{describeVerdict(summary)}</b>
      <small className="muted">
        {difference && describeDifference(difference)}
        {worse.length > 0 && ` · worse in ${count(worse.length, 'case')}`}
      </small>
    </>
  )
}
