import { ScanSearch } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { contentAt, isEdited, lastOf, type Span } from '../../../trace/span'
import { IconButton } from '../../base/controls/button'
import { CopyButton } from '../../base/controls/text-block'
import { selectSpan } from '../../base/stores/session'

export const RowActions = memo(function RowActions({
  span,
  text,
}: {
  readonly span: Span
  readonly text: string
}): ReactNode {
  return (
    <span className="row-actions">
      <CopyButton text={text} label="Copy" />
      <IconButton icon={ScanSearch} label="Inspect" onClick={() => selectSpan(span)} />
    </span>
  )
})

export function Tags({ span, at }: { readonly span: Span; readonly at: number }): ReactNode {
  const decided = lastOf(span, 'tool/decision', at)
  if (contentAt(span, at)?.deleted) return <span className="tag">deleted</span>
  if (decided?.input && decided.data.decision.kind === 'deny')
    return <span className="tag">skipped</span>
  return isEdited(span, at) && <span className="tag">edited</span>
}
