import { type ReactNode, useState } from 'react'
import { totalTokens } from '../../../log/request'
import type { Overview, ToolFigures } from '../../../trace/overview'
import {
  type Columns,
  filledColumns,
  RESULT_TOKENS_NOTE,
  SUB_AGENT_COLUMNS,
  SUB_AGENTS_NOTE,
  TOOL_COLUMNS,
} from '../../../trace/overview/wording'
import type { SubAgent } from '../../../trace/sub-agent'
import { Button } from '../../base/controls/button'
import { attempt } from '../../base/stores/notices'
import { selectEvent } from '../../base/stores/session'
import { openSession } from '../../base/stores/sessions'
import { useSubAgents } from '../../base/stores/sub-agents'
import { useLatePrice } from '../usage/figures'
import { cachedOverview } from './use-overview'

const SHOWN_FIRST = 12

interface Row<Figures> {
  readonly key: string
  readonly name: string
  readonly figures: Figures
  /** What the bar in its last column stands for. */
  readonly tokens: number
  readonly open: () => void
}

export function ToolTable({ tools }: { readonly tools: readonly ToolFigures[] }): ReactNode {
  const rows = tools.map((figures) => {
    const { name, tokens, seq } = figures
    return { key: name, name, figures, tokens, open: () => selectEvent(seq) }
  })

  return <Table of="tool" columns={TOOL_COLUMNS} rows={rows} note={RESULT_TOKENS_NOTE} />
}

export function SubAgentTable(): ReactNode {
  const subAgents = useSubAgents()
  const latePrice = useLatePrice()
  if (subAgents.length === 0) return null

  const rowsOf = ({ id, name, trace, subAgents: own }: SubAgent): Row<Overview>[] => {
    const figures = cachedOverview(trace, latePrice)
    const open = (): void => attempt(openSession(id))
    return [
      { key: id, name, figures, tokens: totalTokens(figures.spent), open },
      ...own.flatMap(rowsOf),
    ]
  }
  const rows = subAgents.flatMap(rowsOf).sort((a, b) => b.tokens - a.tokens)

  return <Table of="sub-agent" columns={SUB_AGENT_COLUMNS} rows={rows} note={SUB_AGENTS_NOTE} />
}

interface TableProps<Figures> {
  readonly of: string
  readonly columns: Columns<Figures>
  /** The one with the most tokens first. */
  readonly rows: readonly Row<Figures>[]
  readonly note: string
}

function Table<Figures>({ of, columns, rows, note }: TableProps<Figures>): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  const shown = showsAll ? rows : rows.slice(0, SHOWN_FIRST)
  const filled = filledColumns(
    columns,
    rows.map(({ figures }) => figures),
  )
  const most = rows[0]?.tokens ?? 0

  return (
    <div>
      <table className="overview-table" aria-label={`By ${of}`} data-of={of}>
        <thead>
          <tr>
            <th scope="col">By {of}</th>
            {filled.map(([heading]) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
            {most > 0 && <td />}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ key, name, figures, tokens, open }) => (
            <tr key={key}>
              <th scope="row">
                <button type="button" className="clip" title={name} onClick={open}>
                  {name}
                </button>
              </th>
              {filled.map(([heading, read]) => (
                <td key={heading} data-column={heading}>
                  {read(figures)}
                </td>
              ))}
              {most > 0 && (
                <td className="overview-bar">
                  <i style={{ width: `${(100 * tokens) / most}%` }} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {shown.length < rows.length && (
        <Button look="quiet" onClick={() => setShowsAll(true)}>
          Show all {rows.length}
        </Button>
      )}
      {most > 0 && <small className="muted">{note}</small>}
    </div>
  )
}
