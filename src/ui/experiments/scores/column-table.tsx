import type { ReactNode } from 'react'
import type { ColumnScore } from '../../../experiments/results/scores'
import type { Interval } from '../../../experiments/results/statistics'
import { describeRate } from '../../../experiments/results/wording'

export function ColumnTable({ columns }: { readonly columns: readonly ColumnScore[] }): ReactNode {
  const isCompared = columns.length > 1

  return (
    <table className="column-scores" aria-label="Columns">
      <thead>
        <tr>
          <th scope="col">Column</th>
          <th scope="col">Pass rate, with its 95% interval</th>
          {isCompared && <th scope="col">Against the baseline</th>}
        </tr>
      </thead>
      <tbody>
        {columns.map(({ name, rate, passes, runs, remarks, verdict }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>
              {rate && (
                <>
                  <RateBar rate={rate} />
                  {describeRate(rate)} <span className="muted">{`${passes}/${runs}`}</span>
                </>
              )}
              {remarks && <small className="muted">{remarks}</small>}
            </td>
            {isCompared && (
              <td>
                <Verdict verdict={verdict} />
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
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

function Verdict({ verdict }: Pick<ColumnScore, 'verdict'>): ReactNode {
  if (!verdict?.kind) return <span className="muted">{verdict?.text ?? 'Baseline'}</span>

  return (
    <>
      <b data-change={verdict.kind}>{verdict.text}</b>
      {verdict.details.map((text) => (
        <small key={text} className="muted">
          {text}
        </small>
      ))}
    </>
  )
}
