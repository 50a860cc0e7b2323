import { type ReactNode, useMemo, useState } from 'react'
import { type DiffLine, type DiffRow, diffRows, lineDiff } from '../../../lib/line-diff'
import { count } from '../../../lib/numbers'
import { LongText } from './long-text'
import { MarkedWords } from './word-diff'

const FIRST_ROWS = 200
const SIGNS = { same: ' ', removed: '-', added: '+' }

export interface DiffProps {
  readonly before: string
  readonly after: string
  /** How many rows show before the user asks for more. */
  readonly firstRows?: number
}

/** Two texts by line, with the changed words marked. What is far from a change shows on request. */
export function DiffView({ before, after, firstRows = FIRST_ROWS }: DiffProps): ReactNode {
  const [isWhole, setIsWhole] = useState(false)
  const [limit, setLimit] = useState(firstRows)
  const stretches = useMemo(() => lineDiff(before, after), [before, after])
  const { rows, hasMore } = useMemo(
    () => rowsUpTo(diffRows(stretches, isWhole), limit),
    [stretches, isWhole, limit],
  )
  if (before === after) return <p className="muted">They are the same.</p>

  const hasGap = rows.some(({ kind }) => kind === 'gap')
  const hasCutLine = rows.some((row) => row.kind !== 'gap' && row.isCut)

  return (
    <pre className="diff">
      {Array.from(rows.entries(), ([place, row]) =>
        row.kind === 'gap' ? (
          <span key={place} className="diff-gap">
            {count(row.lines, 'unchanged line')}
          </span>
        ) : (
          <Line key={place} line={row} />
        ),
      )}
      {hasMore && (
        <button type="button" onClick={() => setLimit(Math.max(FIRST_ROWS, limit * 4))}>
          Show more lines
        </button>
      )}
      {(isWhole || hasGap || hasCutLine) && (
        <button type="button" onClick={() => setIsWhole(!isWhole)}>
          {isWhole ? 'Show only the changes' : 'Show the whole text'}
        </button>
      )}
    </pre>
  )
}

function rowsUpTo(all: Iterable<DiffRow>, limit: number): { rows: DiffRow[]; hasMore: boolean } {
  const rows: DiffRow[] = []

  for (const row of all) {
    if (rows.length === limit) return { rows, hasMore: true }
    rows.push(row)
  }
  return { rows, hasMore: false }
}

function Line({ line: { kind, words } }: { readonly line: DiffLine }): ReactNode {
  const [first] = words

  return (
    <span className="diff-line" data-change={kind === 'same' ? undefined : kind}>
      <span className="diff-sign">{SIGNS[kind]}</span>
      <span>
        {words.length === 1 && first?.kind === 'same' ? (
          <LongText text={first.text} />
        ) : (
          <MarkedWords words={words} />
        )}
      </span>
    </span>
  )
}
