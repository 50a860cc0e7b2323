import { ScanSearch } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { isSkipped } from '../../../trace/calls'
import { contentAt, type Span } from '../../../trace/span'
import { IconButton } from '../../base/controls/button'
import { CopyButton } from '../../base/controls/text-block'
import { selectSpan, type View } from '../../base/stores/session'

export interface RowProps<S extends Span = Span> {
  readonly span: S
  readonly view: View
}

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

export function Tags({ span, view }: RowProps): ReactNode {
  const { trace, at } = view
  if (contentAt(span, at)?.deleted) return <span className="tag">deleted</span>
  if (isSkipped(span, at)) return <span className="tag">skipped</span>

  return trace.isEdited(span, at) && <span className="tag">edited</span>
}
