import type { ReactNode } from 'react'
import { count, formatCost, formatDuration, formatTokens } from '../../../lib/numbers'
import type { Summary } from '../../../trace/summary'
import { InputCell } from './input-cell'
import { type ColumnId, dateOf, type Row } from './rows'

export interface Column {
  readonly id: ColumnId
  readonly title: string
  /** Its first click puts the largest first. */
  readonly isFigure?: boolean
  readonly cell: (row: Row) => ReactNode
}

const day = new Intl.DateTimeFormat('en', { dateStyle: 'medium' })
const clock = new Intl.DateTimeFormat('en', { timeStyle: 'medium', hourCycle: 'h23' })

const UNKNOWN = <span className="muted">unknown</span>

function text(whole: string | undefined): ReactNode {
  return (
    <p className="two-lines" title={whole} dir="auto">
      {whole}
    </p>
  )
}

function pair(first: ReactNode, second: string | false): ReactNode {
  return (
    <>
      <p className="clip" title={typeof first === 'string' ? first : undefined}>
        {first}
      </p>
      {second && (
        <p className="clip muted" title={second}>
          {second}
        </p>
      )}
    </>
  )
}

function outcomeCell({ outcome, summary }: Row): ReactNode {
  const failed = summary?.failedCalls ?? 0
  if (!summary) return <span className="muted">Reading…</span>

  return pair(
    <span className="outcome" data-outcome={summary.outcome}>
      {outcome}
    </span>,
    failed > 0 && count(failed, 'failed call'),
  )
}

function tokensCell({ tokens }: Summary): ReactNode {
  if (!tokens) return UNKNOWN

  const { input, output } = tokens
  return (
    <span title={`${count(input, 'token')} in, ${output.toLocaleString('en')} out`}>
      {formatTokens(input + output)}
    </span>
  )
}

function costCell({ cost }: Summary): ReactNode {
  if (!cost) return null
  if (cost.isWhole) return formatCost(cost.known)
  return cost.known > 0 ? pair(formatCost(cost.known), '+ unknown') : UNKNOWN
}

function timeCell({ ms, steps }: Summary): ReactNode {
  if (ms !== undefined) return formatDuration(ms)
  return steps > 0 && UNKNOWN
}

function dateCell({ record }: Row): ReactNode {
  const date = new Date(dateOf(record) ?? Number.NaN)
  return Number.isNaN(date.getTime()) ? UNKNOWN : pair(day.format(date), clock.format(date))
}

export const COLUMNS: readonly Column[] = [
  { id: 'input', title: 'Input', cell: (row) => <InputCell row={row} /> },
  { id: 'answer', title: 'Answer', cell: ({ summary }) => text(summary?.answer) },
  { id: 'path', title: 'Tool path', cell: ({ summary }) => text(summary?.toolPath) },
  { id: 'outcome', title: 'Outcome', cell: outcomeCell },
  {
    id: 'steps',
    title: 'Steps',
    isFigure: true,
    cell: ({ summary }) => summary?.steps.toLocaleString('en'),
  },
  {
    id: 'tokens',
    title: 'Tokens',
    isFigure: true,
    cell: ({ summary }) => summary && tokensCell(summary),
  },
  {
    id: 'cost',
    title: 'Cost',
    isFigure: true,
    cell: ({ summary }) => summary && costCell(summary),
  },
  {
    id: 'time',
    title: 'Time',
    isFigure: true,
    cell: ({ summary }) => summary && timeCell(summary),
  },
  {
    id: 'source',
    title: 'Source',
    cell: ({ summary }) => summary && pair(summary.source, summary.model),
  },
  { id: 'date', title: 'Date', isFigure: true, cell: dateCell },
]
