import { structuredPatch } from 'diff'
import { type ReactNode, useMemo } from 'react'

/** Past this, two texts have too little in common for a diff to be worth the wait. */
const MAX_CHANGED_LINES = 3000

const CHANGES = new Map([
  ['+', 'added'],
  ['-', 'removed'],
])

export function DiffView({
  before,
  after,
}: {
  readonly before: string
  readonly after: string
}): ReactNode {
  const hunks = useMemo(() => {
    const options = { context: 3, maxEditLength: MAX_CHANGED_LINES }
    return structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', options)?.hunks
  }, [before, after])

  if (!hunks) return <p className="muted">More than {MAX_CHANGED_LINES} lines differ.</p>
  if (hunks.length === 0) return <p className="muted">They are the same.</p>

  return hunks.map(({ newStart, lines }) => (
    <pre key={newStart} className="diff">
      {Array.from(lines.entries(), ([number, line]) => (
        <span key={number} data-change={CHANGES.get(line.charAt(0))}>
          {line}
        </span>
      ))}
    </pre>
  ))
}
