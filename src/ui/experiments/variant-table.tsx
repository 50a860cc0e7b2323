import type { ReactNode } from 'react'
import type { Summary } from '../../experiments/report'
import type { Interval } from '../../experiments/statistics'
import {
  describeBeyond,
  describeOnThese,
  describeRate,
  describeUnrated,
  describeVerdict,
} from '../../experiments/wording'
import { count, formatCost, formatDuration, formatTokens } from '../../lib/numbers'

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
                <Rate summary={summary} />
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

function Rate({ summary }: { readonly summary: Summary }): ReactNode {
  const { rate, passes, runs, errors, unfinished } = summary
  const unrated = describeUnrated(summary).join(' · ')

  return (
    <>
      {rate && (
        <>
          <RateBar rate={rate} />
          {describeRate(rate)}{' '}
          <span className="muted">
            {passes}/{runs}
          </span>
        </>
      )}
      {unrated && <div className={errors + unfinished > 0 ? 'problem' : 'muted'}>{unrated}</div>}
    </>
  )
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
  const { comparison, worse } = summary
  if (!comparison) return <span className="muted">{describeVerdict(summary)}</span>

  return (
    <>
      <b data-verdict={comparison.onThese.verdict}>{describeVerdict(summary)}</b>
      <small className="muted">
        {describeOnThese(comparison)}
        {worse.length > 0 && ` · worse in ${count(worse.length, 'case')}`}
      </small>
      <small className="muted">{describeBeyond(comparison)}</small>
    </>
  )
}
